package dev.gallop.core.range;

/** Comparisons for loops whose outcomes no processor could predict. */
final class Longs {
  private Longs() {}

  /** All ones if {@code a < b}, and otherwise zero, with no branch. */
  static int lessMask(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >> 63);
  }
}
