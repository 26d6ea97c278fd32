package dev.gallop.core.cursor;

import dev.gallop.core.key.Key;
import org.jspecify.annotations.Nullable;

/** A cursor that minds its own memory, as a run with no known bounds. */
record CursorRun(Cursor cursor, long rank) implements Run {
  @Override
  public @Nullable Batch next() {
    return cursor.next();
  }

  @Override
  public void seek(Key key) {
    cursor.seek(key);
  }

  @Override
  public @Nullable Key lowerBound() {
    return null;
  }

  @Override
  public @Nullable Key upperBound() {
    return null;
  }

  @Override
  public long heldBytes() {
    return 0;
  }

  @Override
  public long fullBytes() {
    return 0;
  }

  @Override
  public void close() {
    cursor.close();
  }
}
