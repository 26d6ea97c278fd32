package dev.gallop.core.combine;

import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.Arrays;

/** What can be added up within a batch. Nulls are skipped, and a sum of no values is null. */
public enum Measure {
  /** Counts nulls too. */
  ROWS,
  COUNT,
  LONG_SUM,
  DOUBLE_SUM;

  /** Writes one result for each row to an empty vector, as if no two rows shared a group. */
  void ofEachRow(Vector input, LongVector out) {
    if (!isSum()) {
      long[] counts = out.extend(input.size());
      for (int row = 0; row < input.size(); row++) {
        counts[row] = this == COUNT && input.isNull(row) ? 0 : 1;
      }
    } else {
      out.append(input, Selection.range(0, input.size()));
    }
  }

  /**
   * Writes one result for each group to an empty vector.
   *
   * @throws ArithmeticException if a sum overflows
   */
  void ofEachGroup(Vector input, int[] groupOf, int[] groupSizes, int groups, LongVector out) {
    boolean[] nulls = this == ROWS ? null : input.nulls();
    int[] counts = Arrays.copyOf(groupSizes, groups);
    for (int row = 0; nulls != null && row < input.size(); row++) {
      counts[groupOf[row]] -= nulls[row] ? 1 : 0;
    }
    long[] sums = new long[groups];
    if (isSum()) {
      long[] values = ((LongVector) input).values();
      for (int row = 0; row < input.size(); row++) {
        if (nulls == null || !nulls[row]) {
          sums[groupOf[row]] = add(sums[groupOf[row]], values[row]);
        }
      }
    }
    for (int group = 0; group < groups; group++) {
      if (isSum() && counts[group] == 0) {
        out.appendNulls(1);
      } else {
        out.add(isSum() ? sums[group] : counts[group]);
      }
    }
  }

  private boolean isSum() {
    return this == LONG_SUM || this == DOUBLE_SUM;
  }

  private long add(long sum, long value) {
    return this == LONG_SUM
        ? Math.addExact(sum, value)
        : Double.doubleToRawLongBits(Double.longBitsToDouble(sum) + Double.longBitsToDouble(value));
  }
}
