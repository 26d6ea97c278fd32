package dev.gallop.core.join;

import dev.gallop.core.cursor.Batch;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.LongVector;
import java.util.Arrays;

/** Finds equal keys in two sorted batches. It never sees payload. */
final class MergeKernel {
  /** Rows merged one by one between two looks ahead for a gap or a stretch. */
  private static final int STRIDE = 32;

  /** Fewer rows than this are not worth an output of their own. */
  private static final int BULK_ROWS = 128;

  /** The first left row not yet matched. */
  int leftRow;

  /** The first right row that a later left row may match. */
  int rightRow;

  private final KeyGrid grid = new KeyGrid();
  private final LongVector narrowedLeft = new LongVector();
  private final LongVector narrowedRight = new LongVector();

  /** Moves past the right rows below the current left key. */
  void catchUp(Batch left, Batch right) {
    rightRow = right.keys().lowerBound(rightRow, right.to(), left.key(leftRow));
  }

  /** How many left rows from the current one lie below the current right key, if that is many. */
  int gap(Batch left, int leftEnd, Batch right) {
    int length = left.keys().lowerBound(leftRow, leftEnd, right.key(rightRow)) - leftRow;
    return length >= BULK_ROWS ? length : 0;
  }

  /**
   * How many rows from the current ones pair up one to one, if that is long enough to be worth
   * copying in bulk, and otherwise zero.
   */
  int stretch(Batch left, int leftEnd, Batch right) {
    if (!right.distinct() || right.keys().isWide()) {
      return 0;
    }
    int limit = Math.min(leftEnd - leftRow, right.to() - rightRow);
    long[] leftWords = left.keys().words();
    long[] rightWords = right.keys().words();
    int mismatch =
        Arrays.mismatch(
            leftWords, leftRow, leftRow + limit, rightWords, rightRow, rightRow + limit);
    int length = mismatch < 0 ? limit : mismatch;
    return length >= BULK_ROWS ? length : 0;
  }

  /**
   * Matches left rows from the current one, at most as many as {@code out} holds. No left key
   * before {@code leftEnd} is greater than the last right key.
   */
  void match(Batch left, int leftEnd, Batch right, Matches out) {
    int end = Math.min(leftEnd, leftRow + out.capacity());
    out.single = right.distinct();
    out.count = 0;
    boolean wide = right.keys().isWide();
    if (!wide && !differencesOverflow(left, right)) {
      matchNarrow(left.keys(), end, right, out);
      findRunEnds(right.keys().words(), right.to(), out);
    } else if (!wide || !matchNarrowed(left, end, right, out)) {
      matchByComparing(left.keys(), end, right, out);
    }
  }

  /**
   * Neighbours in a sorted file mostly differ within a few bytes of the prefix that they share, so
   * wide keys can take the narrow loop. Returns false, with nothing done, if one side is sparse.
   */
  private boolean matchNarrowed(Batch left, int leftEnd, Batch right, Matches out) {
    Keys rightKeys = right.keys();
    int last = rightKeys.lowerBound(rightRow, right.to(), left.key(leftEnd - 1));
    int rightEnd = rightKeys.upperBound(last, right.to(), right.key(last));
    int leftRows = leftEnd - leftRow;
    int rightRows = rightEnd - rightRow;
    if (Math.max(leftRows, rightRows) > STRIDE * Math.min(leftRows, rightRows)) {
      // Galloping touches far fewer keys.
      return false;
    }
    int prefix =
        Math.min(
            rightKeys.commonPrefix(last, left.key(leftRow)),
            rightKeys.commonPrefix(last, right.key(rightRow)));
    narrowedLeft.clear();
    narrowedRight.clear();
    long[] leftWords = narrowedLeft.extend(leftEnd);
    long[] rightWords = narrowedRight.extend(rightEnd);
    boolean leftIsExact = left.keys().narrow(leftRow, leftEnd, prefix, leftWords);
    boolean rightIsExact = rightKeys.narrow(rightRow, rightEnd, prefix, rightWords);
    while (last > rightRow && rightWords[last - 1] == leftWords[leftEnd - 1]) {
      // Smaller keys may have narrowed to the same word.
      last--;
    }
    matchIfEven(leftWords, leftEnd, rightWords, last, out);
    step(leftWords, leftEnd, rightWords, rightEnd, out);
    findRunEnds(rightWords, rightEnd, out);
    // A word that holds a whole key equals no word that does not.
    if (!leftIsExact && !rightIsExact) {
      confirm(left.keys(), rightKeys, rightEnd, prefix, out);
    }
    return true;
  }

  /** Cuts matches of narrowed keys down to the rows whose whole keys are equal. */
  private static void confirm(
      Keys leftKeys, Keys rightKeys, int rightEnd, int prefix, Matches out) {
    int count = 0;
    int passed = 0;
    int runEnd = 0;
    for (int match = 0; match < out.count; match++) {
      int row = out.left[match];
      int from = out.rightFrom[match];
      int order = leftKeys.compareNarrowed(row, rightKeys, from, prefix);
      if (order > 0) {
        from = rightKeys.lowerBound(Math.max(from + 1, passed), rightEnd, leftKeys.get(row));
        passed = from;
        order = leftKeys.compare(row, rightKeys, from);
      }
      if (order != 0) {
        continue;
      }
      if (!out.single && runEnd <= from) {
        runEnd = out.rightTo[match];
        if (runEnd > from + 1
            && leftKeys.compareNarrowed(row, rightKeys, runEnd - 1, prefix) != 0) {
          runEnd = rightKeys.upperBound(from + 1, runEnd, leftKeys.get(row));
        }
      }
      out.left[count] = row;
      out.rightFrom[count] = from;
      out.rightTo[count++] = runEnd;
    }
    out.count = count;
  }

  private boolean differencesOverflow(Batch left, Batch right) {
    long[] rightWords = right.keys().words();
    long lowest = Math.min(left.keys().words()[leftRow], rightWords[rightRow]);
    return rightWords[right.to() - 1] - lowest < 0;
  }

  private void matchNarrow(Keys leftKeys, int leftEnd, Batch right, Matches out) {
    Keys rightKeys = right.keys();
    long[] leftWords = leftKeys.words();
    long[] rightWords = rightKeys.words();
    int rightEnd = right.to();
    int last = rightKeys.lowerBound(rightRow, rightEnd, leftKeys.get(leftEnd - 1));
    matchIfEven(leftWords, leftEnd, rightWords, last, out);
    while (leftRow < leftEnd) {
      if (rightRow + STRIDE < rightEnd && rightWords[rightRow + STRIDE] < leftWords[leftRow]) {
        rightRow = rightKeys.lowerBound(rightRow + STRIDE, rightEnd, leftKeys.get(leftRow));
      } else if (leftRow + STRIDE < leftEnd && leftWords[leftRow + STRIDE] < rightWords[rightRow]) {
        leftRow = leftKeys.lowerBound(leftRow + STRIDE, leftEnd, rightKeys.get(rightRow));
      } else {
        step(leftWords, Math.min(leftRow + 2 * STRIDE, leftEnd), rightWords, rightEnd, out);
      }
    }
  }

  private void matchIfEven(
      long[] leftWords, int leftEnd, long[] rightWords, int last, Matches out) {
    if (grid.match(leftWords, leftRow, leftEnd, rightWords, rightRow, last, out)) {
      leftRow = leftEnd;
      rightRow = last;
    }
  }

  /**
   * Passes up to three right keys for each left one with no branch on the data, whose outcome no
   * processor could predict. Their three loads overlap, where single steps would wait for each.
   */
  private void step(long[] leftWords, int leftEnd, long[] rightWords, int rightEnd, Matches out) {
    int[] lefts = out.left;
    int[] rights = out.rightFrom;
    int right = rightRow;
    int count = out.count;
    for (int left = leftRow; left < leftEnd; left++) {
      long key = leftWords[left];
      if (right + 3 < rightEnd && rightWords[right + 3] >= key) {
        right +=
            isLess(rightWords[right], key)
                + isLess(rightWords[right + 1], key)
                + isLess(rightWords[right + 2], key);
      } else {
        while (rightWords[right] < key) {
          right++;
        }
      }
      lefts[count] = left;
      rights[count] = right;
      count += 1 - isLess(key, rightWords[right]);
    }
    leftRow = leftEnd;
    rightRow = right;
    out.count = count;
  }

  private static void findRunEnds(long[] words, int limit, Matches out) {
    if (out.single) {
      return;
    }
    int longRunEnd = 0;
    for (int match = 0; match < out.count; match++) {
      int from = out.rightFrom[match];
      long key = words[from];
      if (from + 3 < limit && words[from + 3] != key) {
        out.rightTo[match] = from + 3 - isLess(key, words[from + 1]) - isLess(key, words[from + 2]);
      } else {
        longRunEnd = Math.max(longRunEnd, from + 1);
        while (longRunEnd < limit && words[longRunEnd] == key) {
          longRunEnd++;
        }
        out.rightTo[match] = longRunEnd;
      }
    }
  }

  /** One or zero, for keys whose difference does not overflow. */
  private static int isLess(long a, long b) {
    return (int) ((a - b) >>> 63);
  }

  private void matchByComparing(Keys leftKeys, int leftEnd, Batch right, Matches out) {
    Keys rightKeys = right.keys();
    int count = 0;
    int runEnd = 0;
    while (leftRow < leftEnd) {
      int order = leftKeys.compare(leftRow, rightKeys, rightRow);
      if (order < 0) {
        leftRow = leftKeys.lowerBound(leftRow + 1, leftEnd, rightKeys.get(rightRow));
      } else if (order > 0) {
        int from = Math.max(rightRow + 1, runEnd);
        rightRow = rightKeys.lowerBound(from, right.to(), leftKeys.get(leftRow));
      } else {
        if (!out.single && runEnd <= rightRow) {
          runEnd = rightKeys.upperBound(rightRow + 1, right.to(), rightKeys.get(rightRow));
        }
        out.left[count] = leftRow++;
        out.rightFrom[count] = rightRow;
        out.rightTo[count++] = runEnd;
      }
    }
    out.count = count;
  }
}
