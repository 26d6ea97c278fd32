package dev.gallop.core.join;

/**
 * Matches two sorted ranges of like size, one key at a time and with no branch on the data. Each
 * step of a merge must wait for the one before it, so the merge is cut into three equal lanes that
 * the processor runs at once. No difference between two keys may overflow.
 *
 * @param last the first right row whose key is not below the last left key
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record MergePath(long[] left, int leftFrom, int leftTo, long[] right, int rightFrom, int last) {
  private static final int LANES = 3;

  /** With more right rows than this to a left one, it is quicker to skip some. */
  private static final int MAX_RIGHT_PER_LEFT = 8;

  /** The same for left rows, which are skipped only in longer gaps. */
  private static final int MAX_LEFT_PER_RIGHT = 32;

  boolean isEven() {
    long leftRows = (long) leftTo - leftFrom;
    long rightRows = (long) last - rightFrom;
    return rightRows <= MAX_RIGHT_PER_LEFT * leftRows && leftRows <= MAX_LEFT_PER_RIGHT * rightRows;
  }

  /** Replaces the matches by each left row that has one, and the first right row of its key. */
  void match(Matches out) {
    int[] places = out.rightTo;
    int steps = (leftTo - leftFrom + last - rightFrom) / LANES;
    int second = leftRowAfter(steps);
    int third = leftRowAfter(2 * steps);
    int rest = walk(second, third, steps, places);
    // The row that a lane starts at is also where the lane before it stops, short of its place.
    place(second, steps, places);
    place(third, 2 * steps, places);
    for (int row = rest; row < leftTo; row++) {
      place(row, LANES * steps, places);
    }
    out.count = keepEqual(places, out.left, out.rightFrom);
  }

  /** One or zero, for keys whose difference does not overflow. */
  static int isLess(long a, long b) {
    return (int) ((a - b) >>> 63);
  }

  private int rightRowAfter(int steps, int leftRow) {
    return rightFrom + steps - (leftRow - leftFrom);
  }

  /** Each step passes one row, and the left one of two that are equal. */
  private int leftRowAfter(int steps) {
    int low = leftFrom + Math.max(0, steps - (last - rightFrom));
    int high = Math.min(leftTo, leftFrom + steps);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (left[middle] <= right[rightRowAfter(steps, middle) - 1]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Notes the right row at which each left row is passed. Returns where the last lane stops. */
  private int walk(int second, int third, int steps, int[] places) {
    long[] lefts = left;
    long[] rights = right;
    int base = leftFrom;
    int leftA = leftFrom;
    int leftB = second;
    int leftC = third;
    int rightA = rightFrom;
    int rightB = rightRowAfter(steps, second);
    int rightC = rightRowAfter(2 * steps, third);
    for (int step = 0; step < steps; step++) {
      places[leftA - base] = rightA;
      places[leftB - base] = rightB;
      places[leftC - base] = rightC;
      int behindA = isLess(rights[rightA], lefts[leftA]);
      rightA += behindA;
      leftA += 1 - behindA;
      int behindB = isLess(rights[rightB], lefts[leftB]);
      rightB += behindB;
      leftB += 1 - behindB;
      int behindC = isLess(rights[rightC], lefts[leftC]);
      rightC += behindC;
      leftC += 1 - behindC;
    }
    return leftC;
  }

  /** Places a left row that some steps have not passed. */
  private void place(int row, int steps, int[] places) {
    int at = Math.max(rightFrom, rightRowAfter(steps, row));
    while (right[at] < left[row]) {
      at++;
    }
    places[row - leftFrom] = at;
  }

  private int keepEqual(int[] places, int[] rows, int[] firsts) {
    long[] lefts = left;
    long[] rights = right;
    int count = 0;
    for (int row = leftFrom, end = leftTo, base = leftFrom; row < end; row++) {
      int at = places[row - base];
      rows[count] = row;
      firsts[count] = at;
      count += 1 - isLess(lefts[row], rights[at]);
    }
    return count;
  }
}
