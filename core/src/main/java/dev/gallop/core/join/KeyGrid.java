package dev.gallop.core.join;

import dev.gallop.core.vector.IntVector;
import java.util.Arrays;

/**
 * Matches two sorted ranges of like size by interpolation. Their span of keys is cut into equal
 * cells, each of which knows its first right row. Unlike the steps of a merge, the lookups need not
 * wait for each other. No difference between two keys may overflow.
 */
final class KeyGrid {
  /** With more right rows than this to a left one, it is quicker to skip some. */
  private static final int MAX_RIGHT_PER_LEFT = 8;

  /** The same for left rows, which are skipped only in longer gaps. */
  private static final int MAX_LEFT_PER_RIGHT = 32;

  /** Up to this many cells for each row of both sides, and at least half as many. */
  private static final int CELLS_PER_ROW = 3;

  /** If more than one lookup in this many lands short of its key, the keys lie in clumps. */
  private static final int ROWS_PER_MISS = 6;

  /** How many calls are declined after keys that lay in clumps. */
  private static final int PAUSE = 32;

  private final IntVector cells = new IntVector();
  private int paused;

  /**
   * Replaces the matches by each left row that has one, and the first right row of its key.
   *
   * @param last the first right row whose key is not below the last left key
   * @return false, with nothing done, if a merge is likely to be quicker
   */
  boolean match(long[] left, int from, int to, long[] right, int first, int last, Matches out) {
    long leftRows = (long) to - from;
    long rightRows = (long) last - first;
    if (rightRows > MAX_RIGHT_PER_LEFT * leftRows || leftRows > MAX_LEFT_PER_RIGHT * rightRows) {
      return false;
    } else if (paused > 0) {
      paused--;
      return false;
    }
    long low = Math.min(left[from], right[first]);
    long span = left[to - 1] - low;
    int shift =
        Long.SIZE - Long.numberOfLeadingZeros(span / (CELLS_PER_ROW * (leftRows + rightRows)));
    int size = (int) (span >>> shift) + 1;
    int[] firstRows = cells.resize(size);
    Arrays.fill(firstRows, 0, size, last);
    mark(right, first, last, low, shift, firstRows);
    int misses = lookUp(left, from, to, right, low, shift, firstRows, out.rightTo);
    out.setFound(from, out.rightTo, 0, to - from);
    paused = misses > leftRows / ROWS_PER_MISS ? PAUSE : 0;
    return true;
  }

  /** Loads come four at a time, since one that follows a store may wait for its address. */
  private static void mark(
      long[] right, int first, int last, long low, int shift, int[] firstRows) {
    int row = last;
    for (; row - 4 >= first; row -= 4) {
      int a = cellOf(right[row - 1], low, shift);
      int b = cellOf(right[row - 2], low, shift);
      int c = cellOf(right[row - 3], low, shift);
      int d = cellOf(right[row - 4], low, shift);
      firstRows[a] = row - 1;
      firstRows[b] = row - 2;
      firstRows[c] = row - 3;
      firstRows[d] = row - 4;
    }
    while (--row >= first) {
      firstRows[cellOf(right[row], low, shift)] = row;
    }
  }

  /** Finds each left row's first match, or -1. Returns how many had to search within a cell. */
  private static int lookUp(
      long[] left,
      int from,
      int to,
      long[] right,
      long low,
      int shift,
      int[] firstRows,
      int[] found) {
    int misses = 0;
    int passed = 0;
    for (int row = from; row < to; row++) {
      long key = left[row];
      int at = firstRows[cellOf(key, low, shift)];
      long other = right[at];
      if (other < key) {
        misses++;
        at = Math.max(at, passed);
        while (right[at] < key) {
          at++;
        }
        passed = at;
        other = right[at];
      }
      found[row - from] = at | (int) ((key - other) >> 63);
    }
    return misses;
  }

  private static int cellOf(long key, long low, int shift) {
    return (int) ((key - low) >>> shift);
  }
}
