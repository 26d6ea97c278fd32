package dev.gallop.core.cursor;

import dev.gallop.core.key.Key;
import org.jspecify.annotations.Nullable;

/** A sorted sequence that costs nothing until its first batch is asked for. */
public interface Run extends Cursor {
  /** No key is less than this one, if it is known. */
  @Nullable Key lowerBound();

  /** No key is greater than this one, if it is known. */
  @Nullable Key upperBound();

  /** Of rows with equal keys, those of the run with the lower rank come first. */
  default long rank() {
    return 0;
  }

  /** The memory that the current batch holds now. */
  long heldBytes();

  /** An estimate of the memory that it will hold once all its columns have been read. */
  long fullBytes();
}
