package dev.gallop.core.hash;

import dev.gallop.core.vector.LongVector;

/**
 * Numbers distinct pairs of ids from zero. While all have one first half, as the keys of one
 * partition directory do, a pair's id is its second half, and nothing is hashed.
 */
final class PairIds {
  private final LongIds hashed = new LongIds();
  private boolean isHashed;
  private int size;
  private int expected;

  int size() {
    return size;
  }

  long byteSize() {
    return hashed.byteSize();
  }

  void expect(int pairs) {
    expected = pairs;
  }

  /** Replaces first halves by their pairs' ids. Takes how many ids there are of each half. */
  void addAll(int[] firsts, int firstIds, int[] seconds, int secondIds, int rows) {
    if (firstIds <= 1) {
      System.arraycopy(seconds, 0, firsts, 0, rows);
      size = secondIds;
      return;
    }
    hashed.expect(expected);
    for (int second = 0; !isHashed && second < size; second++) {
      hashed.add(pack(0, second));
    }
    isHashed = true;
    for (int row = 0; row < rows; row++) {
      firsts[row] = hashed.add(pack(firsts[row], seconds[row]));
    }
    size = hashed.size();
  }

  /** Replaces first halves by their pairs' ids, or by -1. Either half may be -1. */
  void findAll(int[] firsts, int[] seconds, int rows, LongVector scratch) {
    if (!isHashed) {
      for (int row = 0; row < rows; row++) {
        firsts[row] |= seconds[row];
      }
      return;
    }
    scratch.clear();
    long[] pairs = scratch.extend(rows);
    for (int row = 0; row < rows; row++) {
      pairs[row] = pack(firsts[row], seconds[row]);
    }
    hashed.findAll(pairs, rows, firsts);
  }

  /** A missing half makes the pair -1, which is never added. */
  private static long pack(int first, int second) {
    return (long) first << Integer.SIZE | second | first >> 31;
  }
}
