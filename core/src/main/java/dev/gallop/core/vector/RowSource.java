package dev.gallop.core.vector;

import org.jspecify.annotations.Nullable;

/** Rows in no promised order, some at a time. */
public interface RowSource extends AutoCloseable {
  /** At least one more row, valid until the next call, or null at the end. */
  @Nullable Rows next();

  /** May be called more than once. */
  @Override
  void close();
}
