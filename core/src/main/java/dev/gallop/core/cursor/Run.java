package dev.gallop.core.cursor;

import dev.gallop.core.key.Key;

/** A sorted sequence that costs nothing until its first batch is asked for. */
public interface Run extends Cursor {
  /** No key is less than this one. */
  Key lowerBound();

  /** No key is greater than this one. */
  Key upperBound();

  /** The memory that the current batch holds now. */
  long heldBytes();

  /** An estimate of the memory that it will hold once all its columns have been read. */
  long fullBytes();
}
