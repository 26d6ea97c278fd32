package dev.gallop.core.join;

/** What a kernel finds: left rows in ascending order, each with a range of right rows. */
final class Matches {
  final int[] left;
  final int[] rightFrom;
  final int[] rightTo;
  int count;

  /** True only if every range is one row. {@link #rightTo} is then not filled. */
  boolean single;

  Matches(int capacity) {
    left = new int[capacity];
    rightFrom = new int[capacity];
    rightTo = new int[capacity];
  }

  int capacity() {
    return left.length;
  }

  int end(int match) {
    return single ? rightFrom[match] + 1 : rightTo[match];
  }

  /** Makes each of some left rows match all of {@code rightRows} rows. */
  void setAll(int leftFrom, int leftTo, int rightRows) {
    count = leftTo - leftFrom;
    single = false;
    for (int i = 0; i < count; i++) {
      left[i] = leftFrom + i;
      rightFrom[i] = 0;
      rightTo[i] = rightRows;
    }
  }
}
