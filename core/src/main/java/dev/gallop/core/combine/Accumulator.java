package dev.gallop.core.combine;

import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One measure's running results for the groups of a batch. */
public final class Accumulator {
  private final Measure measure;
  private final KeyPart.Kind kind;
  private final Vector scratch;
  private final LongVector ordinals = new LongVector();

  // One entry for each group.
  private long[] counts = new long[0];

  /** The low word of a sum, or the ordinal of an extreme. */
  private long[] values = new long[0];

  /** How often a sum has wrapped upwards rather than downwards, or the bits of an extreme. */
  private long[] extras = new long[0];

  /** Takes the kind of the values that are measured. */
  public Accumulator(Measure measure, KeyPart.Kind kind) {
    this.measure = measure;
    this.kind = kind;
    this.scratch = kind.layout().newVector();
  }

  /** Makes the groups from {@code from} up to {@code to} empty. */
  void clear(int from, int to) {
    if (counts.length < to) {
      counts = Arrays.copyOf(counts, to);
      values = Arrays.copyOf(values, to);
      extras = Arrays.copyOf(extras, to);
    }
    Arrays.fill(counts, from, to, 0);
    Arrays.fill(values, from, to, 0);
    Arrays.fill(extras, from, to, 0);
  }

  /** Makes a group the first. */
  void moveToFront(int group) {
    counts[0] = counts[group];
    values[0] = values[group];
    extras[0] = extras[group];
  }

  void add(Rows batch, int column, Grouping groups) {
    Vector input = measure == Measure.ROWS ? scratch : batch.column(column, scratch);
    boolean[] nulls = input.nulls();
    int rows = groups.rows();
    boolean isOneStretch = groups.count() == 1 && nulls == null;
    switch (measure) {
      case ROWS, COUNT -> {}
      case MIN, MAX -> findExtremes(input, nulls, groups.ofRows(), rows);
      case DOUBLE_SUM -> {
        long[] bits =
            kind == KeyPart.Kind.DOUBLE
                ? ((LongVector) input).values()
                : kind.ordinalsOf(input, ordinals);
        if (isOneStretch) {
          addDoubles(bits, rows);
        } else {
          addDoubles(bits, nulls, groups.ofRows(), rows);
        }
      }
      case WRAPPING_SUM, EXACT_SUM, WIDE_SUM -> {
        long[] numbers = kind.ordinalsOf(input, ordinals);
        if (isOneStretch) {
          addLongs(numbers, rows);
        } else {
          addLongs(numbers, nulls, groups.ofRows(), rows);
        }
      }
    }
    for (int group = 0; group < groups.count(); group++) {
      counts[group] += groups.size(group);
    }
    if (nulls != null) {
      discountNulls(nulls, groups);
    }
  }

  private void discountNulls(boolean[] nulls, Grouping groups) {
    int rows = groups.rows();
    if (groups.count() == 1) {
      int found = 0;
      for (int row = 0; row < rows; row++) {
        found += nulls[row] ? 1 : 0;
      }
      counts[0] -= found;
      return;
    }
    int[] groupOf = groups.ofRows();
    for (int row = 0; row < rows; row++) {
      counts[groupOf[row]] -= nulls[row] ? 1 : 0;
    }
  }

  /** Whether one of the first groups has a total that {@link Measure#EXACT_SUM} refuses. */
  boolean overflows(int groups) {
    long wraps = 0;
    for (int group = 0; measure == Measure.EXACT_SUM && group < groups; group++) {
      wraps |= extras[group];
    }
    return wraps != 0;
  }

  /** Replaces a vector's content by the results of the first groups. */
  void write(int groups, Vector out) {
    out.clear();
    long[] results =
        measure.isCount()
            ? counts
            : measure == Measure.MIN || measure == Measure.MAX ? extras : values;
    if (out instanceof LongVector longs) {
      System.arraycopy(results, 0, longs.extend(groups), 0, groups);
    } else if (out instanceof IntVector ints) {
      int[] narrow = ints.extend(groups);
      for (int group = 0; group < groups; group++) {
        narrow[group] = (int) results[group];
      }
    } else {
      writeWide(groups, (BytesVector) out);
    }
    for (int group = 0; !measure.isCount() && group < groups; group++) {
      if (counts[group] == 0) {
        out.setNull(group);
      }
    }
  }

  private void writeWide(int groups, BytesVector out) {
    int start = out.allocate(2 * Long.BYTES * groups);
    for (int group = 0; group < groups; group++, start += 2 * Long.BYTES) {
      long high = extras[group] + (values[group] >> 63);
      BytesVector.putWord(out.data(), start, high ^ Long.MIN_VALUE);
      BytesVector.putWord(out.data(), start + Long.BYTES, values[group]);
      out.addSlice(start, 2 * Long.BYTES);
    }
  }

  private void addLongs(long[] numbers, int rows) {
    // The high halves cannot overflow, and the low ones are what they leave of the wrapped sum.
    long wrapped = 0;
    long high = 0;
    for (int row = 0; row < rows; row++) {
      wrapped += numbers[row];
      high += numbers[row] >> Integer.SIZE;
    }
    addLong(0, wrapped - (high << Integer.SIZE));
    addLong(0, high << Integer.SIZE);
    extras[0] += (high - (int) high) >> Integer.SIZE;
  }

  private void addLongs(long[] numbers, boolean @Nullable [] nulls, int[] groupOf, int rows) {
    for (int row = 0; row < rows; row++) {
      addLong(groupOf[row], nulls != null && nulls[row] ? 0 : numbers[row]);
    }
  }

  private void addLong(int group, long number) {
    long before = values[group];
    long after = before + number;
    values[group] = after;
    if (((before ^ after) & (number ^ after)) < 0) {
      extras[group] += Long.signum(number);
    }
  }

  private void addDoubles(long[] bits, int rows) {
    boolean integers = kind != KeyPart.Kind.DOUBLE;
    // Several sums, since each addition must wait for the one before it.
    double first = Double.longBitsToDouble(values[0]);
    double second = 0;
    double third = 0;
    double fourth = 0;
    int row = 0;
    for (; row + 3 < rows; row += 4) {
      first += toDouble(bits[row], integers);
      second += toDouble(bits[row + 1], integers);
      third += toDouble(bits[row + 2], integers);
      fourth += toDouble(bits[row + 3], integers);
    }
    for (; row < rows; row++) {
      first += toDouble(bits[row], integers);
    }
    values[0] = Double.doubleToRawLongBits((first + second) + (third + fourth));
  }

  private void addDoubles(long[] bits, boolean @Nullable [] nulls, int[] groupOf, int rows) {
    long[] sums = values;
    for (int row = 0; row < rows; row++) {
      double number =
          toDouble(nulls != null && nulls[row] ? 0 : bits[row], kind != KeyPart.Kind.DOUBLE);
      int group = groupOf[row];
      sums[group] = Double.doubleToRawLongBits(Double.longBitsToDouble(sums[group]) + number);
    }
  }

  private static double toDouble(long bits, boolean isInteger) {
    return isInteger ? (double) bits : Double.longBitsToDouble(bits);
  }

  private void findExtremes(Vector input, boolean @Nullable [] nulls, int[] groupOf, int rows) {
    long[] order = kind.ordinalsOf(input, ordinals);
    // Unsigned and flipped so that greater is better, and the zero of an empty group is worst.
    long flip = measure == Measure.MAX ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int row = 0; row < rows; row++) {
      int group = groupOf[row];
      long rank = order[row] ^ flip;
      if ((Long.compareUnsigned(rank, values[group]) > 0 || values[group] == 0)
          && (nulls == null || !nulls[row])) {
        values[group] = rank;
        extras[group] =
            input instanceof IntVector ints ? ints.get(row) : ((LongVector) input).get(row);
      }
    }
  }
}
