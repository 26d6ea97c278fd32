package dev.gallop.core.range;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns operands into {@link Points}, with one axis for each inequality. The axis of a lower limit
 * runs backwards, so that on both of them a build row matches where it is at most the probe.
 */
final class Plane implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<Inequality> inequalities;
  private final @Nullable Ranks[] ranks;

  /** Strings are ranked among those of the first rows that are plotted. */
  Plane(List<Inequality> inequalities) {
    this.inequalities = inequalities;
    this.ranks = new Ranks[inequalities.size()];
  }

  /**
   * Gives every row coordinates, and {@link KeyTable#MISSING} as its group if it cannot match.
   *
   * @param from the row number of the first operands
   * @param groups null if all rows are in one
   */
  void plotProbes(Operands operands, int from, int @Nullable [] groups, Points out) {
    start(operands, from, groups, out);
    for (int axis = 0; axis < inequalities.size(); axis++) {
      Inequality inequality = inequalities.get(axis);
      long[] values = axis == 0 ? out.x : out.y;
      ordinals(axis, inequality.probe(), operands.terms()[axis], values);
      out.inexact |= shift(values, out.count, inequality.offset());
      orient(inequality, values, out.count);
      fillIn(operands, axis, inequality.probe(), inequality.build(), Long.MAX_VALUE, out);
    }
  }

  /** As {@link #plotProbes}, for the other side. */
  void plotBuild(Operands operands, int from, int @Nullable [] groups, Points out) {
    start(operands, from, groups, out);
    for (int axis = 0; axis < inequalities.size(); axis++) {
      Inequality inequality = inequalities.get(axis);
      long[] values = axis == 0 ? out.x : out.y;
      ordinals(axis, inequality.build(), operands.terms()[axis], values);
      orient(inequality, values, out.count);
      fillIn(operands, axis, inequality.build(), inequality.probe(), Long.MIN_VALUE, out);
    }
  }

  long byteSize() {
    long bytes = 0;
    for (Ranks axis : ranks) {
      bytes += axis == null ? 0 : axis.byteSize();
    }
    return bytes;
  }

  private static void start(Operands operands, int from, int @Nullable [] groups, Points out) {
    out.reset(from, operands.size());
    if (groups == null) {
      Arrays.fill(out.groups, 0, out.count, 0);
    } else {
      System.arraycopy(groups, 0, out.groups, 0, out.count);
    }
    operands.excluded().stream().forEach(row -> out.groups[row] = KeyTable.MISSING);
    out.inexact = !operands.unknown().isEmpty();
  }

  private void ordinals(int axis, Inequality.Term term, Vector values, long[] out) {
    Ranks known = ranks[axis];
    if (term.kind() == KeyPart.Kind.INT) {
      int[] ints = ((IntVector) values).values();
      for (int row = 0; row < values.size(); row++) {
        out[row] = ints[row];
      }
    } else if (term.kind() != KeyPart.Kind.BYTES) {
      System.arraycopy(term.kind().ordinalsOf(values, new LongVector()), 0, out, 0, values.size());
    } else if (known == null) {
      ranks[axis] = new Ranks(values, out);
    } else {
      known.rank(values, out);
    }
  }

  /** Returns whether a sum was cut off at the end of the axis. */
  private static boolean shift(long[] values, int count, long offset) {
    if (offset == 0) {
      return false;
    }
    long end = offset < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    boolean cut = false;
    for (int row = 0; row < count; row++) {
      long sum = values[row] + offset;
      if (((values[row] ^ sum) & (offset ^ sum)) < 0) {
        sum = end;
        cut = true;
      }
      values[row] = sum;
    }
    return cut;
  }

  private static void orient(Inequality inequality, long[] values, int count) {
    if (inequality.direction() == Inequality.Direction.AT_LEAST) {
      for (int row = 0; row < count; row++) {
        values[row] = ~values[row];
      }
    }
  }

  /** Places the rows that have no term. {@code widest} is the coordinate that matches all. */
  private static void fillIn(
      Operands operands,
      int axis,
      Inequality.Term own,
      Inequality.Term other,
      long widest,
      Points out) {
    boolean[] nulls = operands.terms()[axis].nulls();
    long[] values = axis == 0 ? out.x : out.y;
    for (int row = 0; nulls != null && row < out.count; row++) {
      if (!nulls[row] || operands.unknown().get(row)) {
        continue;
      }
      if (own.open()) {
        values[row] = widest;
      } else if (other.open()) {
        // This meets the open ends, but also a true value at the very end of the axis.
        values[row] = ~widest;
        out.inexact |= out.groups[row] != KeyTable.MISSING;
      } else {
        out.groups[row] = KeyTable.MISSING;
      }
    }
    operands.unknown().stream().forEach(row -> values[row] = widest);
  }
}
