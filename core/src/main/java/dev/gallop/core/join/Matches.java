package dev.gallop.core.join;

/**
 * What a kernel finds: left rows in ascending order, each with a range of right rows. Where every
 * range is one row, this is a list of pairs: left rows may repeat, and right rows come in any
 * order.
 */
public final class Matches {
  public final int[] left;
  public final int[] rightFrom;
  public final int[] rightTo;
  public int count;

  /** True only if every range is one row. {@link #rightTo} is then not filled. */
  public boolean single;

  public Matches(int capacity) {
    left = new int[capacity];
    rightFrom = new int[capacity];
    rightTo = new int[capacity];
  }

  public int capacity() {
    return left.length;
  }

  public int end(int match) {
    return single ? rightFrom[match] + 1 : rightTo[match];
  }

  /**
   * Lists the left rows from {@code firstRow} on that have a right row in part of an array, where
   * -1 stands for none.
   */
  void setFound(int firstRow, int[] rightRows, int from, int size) {
    int[] lefts = left;
    int[] rights = rightFrom;
    int found = 0;
    for (int i = 0; i < size; i++) {
      int row = rightRows[from + i];
      lefts[found] = firstRow + i;
      rights[found] = row;
      found += 1 + (row >> 31);
    }
    count = found;
  }

  /** Makes each of some left rows match all of {@code rightRows} rows. */
  public void setAll(int leftFrom, int leftTo, int rightRows) {
    count = leftTo - leftFrom;
    single = false;
    for (int i = 0; i < count; i++) {
      left[i] = leftFrom + i;
      rightFrom[i] = 0;
      rightTo[i] = rightRows;
    }
  }
}
