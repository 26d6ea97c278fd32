package dev.gallop.core.vector;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sources one after another. Each is closed before the next is opened. */
public final class ChainedRows implements RowSource {
  private final Supplier<@Nullable RowSource> sources;
  private @Nullable RowSource current;
  private boolean ended;

  /** Takes what opens the next source, and is null after the last. */
  public ChainedRows(Supplier<@Nullable RowSource> sources) {
    this.sources = sources;
  }

  @Override
  public @Nullable Rows next() {
    while (!ended) {
      Rows rows = current == null ? null : current.next();
      if (rows != null) {
        return rows;
      }
      closeCurrent();
      current = sources.get();
      ended = current == null;
    }
    return null;
  }

  @Override
  public void close() {
    ended = true;
    closeCurrent();
  }

  private void closeCurrent() {
    try (RowSource closing = current) {
      current = null;
    }
  }
}
