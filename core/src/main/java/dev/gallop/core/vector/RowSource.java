package dev.gallop.core.vector;

import dev.gallop.core.key.Key;
import org.jspecify.annotations.Nullable;

/** Rows in no promised order, some at a time. */
public interface RowSource extends AutoCloseable {
  /** At least one more row, valid until the next call, or null at the end. */
  @Nullable Rows next();

  /**
   * Says that rows with smaller keys are no longer wanted, to a source that has keys of that form.
   */
  default void seek(Key key) {}

  /** A guess at the rows in all, from those that have come so far, or zero. */
  default long expectedRows() {
    return 0;
  }

  /** May be called more than once. */
  @Override
  void close();
}
