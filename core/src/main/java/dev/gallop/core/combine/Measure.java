package dev.gallop.core.combine;

/**
 * What can be worked out for groups of rows. Nulls are skipped, and all but a count of none is
 * null.
 */
public enum Measure {
  /** Counts nulls too. */
  ROWS,
  COUNT,
  /** Of longs, in arithmetic that wraps around. */
  WRAPPING_SUM,
  /** Of longs. It fails if the total is no long. */
  EXACT_SUM,
  /** Of longs, as 16 big-endian bytes with the sign bit flipped. */
  WIDE_SUM,
  /** Of doubles, or of integers that each become one first. */
  DOUBLE_SUM,
  MIN,
  MAX;

  public boolean isCount() {
    return this == ROWS || this == COUNT;
  }
}
