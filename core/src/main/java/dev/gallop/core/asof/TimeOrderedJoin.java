package dev.gallop.core.asof;

import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.memory.Reservation;
import dev.gallop.core.sort.RowSorter;
import dev.gallop.core.sort.SortKey;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins cursors in order of time alone, by a {@link Sweep} for as long as that will do. If the
 * groups outgrow the task's memory, or the join needs more than one row of each, the remaining rows
 * are sorted by group and joined that way.
 */
final class TimeOrderedJoin implements RowSource {
  private final AsOfKernels join;
  private final Cursor left;
  private final Cursor right;
  private final Reservation memory;
  private final RowSorter leftSorter;
  private final RowSorter rightSorter;
  private @Nullable Sweep sweep;
  private @Nullable RowSource regrouped;

  TimeOrderedJoin(AsOfKernels join, Cursor left, Cursor right) {
    this.join = join;
    this.left = left;
    this.right = right;
    this.memory = new Reservation(join.workspace());
    this.leftSorter = sorterOf(join.left());
    this.rightSorter = sorterOf(join.right());
    this.sweep = new Sweep(join, left, right);
  }

  @Override
  public @Nullable Rows next() {
    while (sweep != null && !sweep.hasEnded()) {
      join.workspace().checkCancelled();
      if (sweep.isStuck(memory)) {
        regroup(sweep.restOfLeft(), sweep.restOfRight());
      } else {
        Rows rows = sweep.step();
        if (rows != null) {
          return rows;
        }
      }
    }
    return regrouped == null ? null : regrouped.next();
  }

  @Override
  public void close() {
    try (left;
        right;
        leftSorter;
        rightSorter;
        memory) {
      sweep = null;
      if (regrouped != null) {
        regrouped.close();
      }
    }
  }

  private void regroup(RowSource restOfLeft, RowSource restOfRight) {
    sweep = null;
    memory.close();
    List<KeyPart> leftRanges = leftSorter.sort(restOfLeft, 0);
    left.close();
    List<KeyPart> parts = KeyPart.union(leftRanges, rightSorter.sort(restOfRight, 0));
    right.close();
    regrouped =
        join.byGroupAndTime(parts, leftSorter.open(parts), () -> rightSorter.open(parts), null);
  }

  private RowSorter sorterOf(AsOfColumns side) {
    List<Integer> columns = new ArrayList<>(side.by());
    columns.add(side.time());
    SortKey key =
        new SortKey(
            columns,
            side.kinds(),
            Collections.nCopies(columns.size(), KeyEncoder.NullAs.FIRST_NULL));
    return new RowSorter(side.layouts(), key, join.workspace());
  }
}
