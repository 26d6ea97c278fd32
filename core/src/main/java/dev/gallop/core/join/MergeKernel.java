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
   * Neighbours in a sorted file mostly differ only in their last few bytes. Where those fit a word,
   * wide keys can take the narrow loop. Returns false, with nothing done, where they do not.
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
    if (!left.keys().narrow(leftRow, leftEnd, prefix, leftWords)
        || !rightKeys.narrow(rightRow, rightEnd, prefix, rightWords)) {
      return false;
    }
    while (leftRow < leftEnd) {
      step(leftWords, rightWords, leftEnd - leftRow, out);
    }
    findRunEnds(rightWords, rightEnd, out);
    return true;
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
    while (leftRow < leftEnd) {
      if (rightRow + STRIDE < rightEnd && rightWords[rightRow + STRIDE] < leftWords[leftRow]) {
        rightRow = rightKeys.lowerBound(rightRow + STRIDE, rightEnd, leftKeys.get(leftRow));
      } else if (leftRow + STRIDE < leftEnd && leftWords[leftRow + STRIDE] < rightWords[rightRow]) {
        leftRow = leftKeys.lowerBound(leftRow + STRIDE, leftEnd, rightKeys.get(rightRow));
      } else {
        step(leftWords, rightWords, Math.min(2 * STRIDE, leftEnd - leftRow), out);
      }
    }
  }

  /** A merge with no branch on the data, whose outcome no processor could predict. */
  private void step(long[] leftWords, long[] rightWords, int steps, Matches out) {
    int[] lefts = out.left;
    int[] rights = out.rightFrom;
    int left = leftRow;
    int right = rightRow;
    int count = out.count;
    for (int i = 0; i < steps; i++) {
      long difference = rightWords[right] - leftWords[left];
      lefts[count] = left;
      rights[count] = right;
      count += (int) (~(difference | -difference) >>> 63);
      // All ones if the right key is less.
      int sign = (int) (difference >> 63);
      right -= sign;
      left += 1 + sign;
    }
    leftRow = left;
    rightRow = right;
    out.count = count;
  }

  private static void findRunEnds(long[] words, int limit, Matches out) {
    if (out.single) {
      return;
    }
    int end = 0;
    for (int match = 0; match < out.count; match++) {
      int from = out.rightFrom[match];
      if (from >= end) {
        end = from + 1;
        while (end < limit && words[end] == words[from]) {
          end++;
        }
      }
      out.rightTo[match] = end;
    }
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
