package dev.gallop.core.asof;

import dev.gallop.core.cursor.Batch;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.Key;
import org.jspecify.annotations.Nullable;

/** A task's range of the right side, between the rows of other ranges that it may need. */
public final class SeededCursor implements Cursor {
  private final Cursor range;
  private @Nullable Batch earlier;
  private @Nullable Batch later;
  private boolean rangeEnded;

  public SeededCursor(Seeds earlier, Cursor range, Seeds later) {
    this.earlier = earlier.toBatch();
    this.range = range;
    this.later = later.toBatch();
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = earlier;
    earlier = null;
    if (batch == null && !rangeEnded) {
      batch = range.next();
      rangeEnded = batch == null;
    }
    if (batch == null) {
      batch = later;
      later = null;
    }
    return batch;
  }

  @Override
  public void seek(Key key) {
    range.seek(key);
  }

  @Override
  public void close() {
    range.close();
  }
}
