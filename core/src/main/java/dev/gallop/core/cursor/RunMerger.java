package dev.gallop.core.cursor;

import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeySorter;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Merges open runs in rounds. A round takes from each run the rows up to a fence that no later row
 * can precede. If they all come from one run, they pass through with no copy.
 */
final class RunMerger {
  /** Keeps the sort of one round in the processor's cache. */
  private static final int ROUND_ROWS = 32 << 10;

  /** A slice much shorter than this costs more to find than to merge. */
  private static final int MIN_SLICE_ROWS = 64;

  private final List<OpenRun> taking = new ArrayList<>();
  private final KeySorter sorter = new KeySorter();
  private final Keys concatenated = new Keys();
  private final Keys merged = new Keys();
  private final MergedColumns columns;

  RunMerger(List<Layout> layouts) {
    this.columns = new MergedColumns(layouts);
  }

  /** Chooses the next round's rows. Every run has a row left, and there is a run. */
  void plan(List<OpenRun> runs) {
    if (cut(runs, Integer.MAX_VALUE) > ROUND_ROWS && taking.size() > 1) {
      cut(new ArrayList<>(taking), Math.max(MIN_SLICE_ROWS, ROUND_ROWS / taking.size()));
    }
    for (OpenRun run : taking) {
      run.active = true;
    }
  }

  /** The rows that were planned, valid until one of the runs advances. */
  Batch take() {
    Batch result;
    if (taking.size() == 1) {
      OpenRun only = taking.get(0);
      result = only.batch().slice(only.row, only.end);
    } else {
      taking.sort(Comparator.comparingLong(run -> run.run.rank()));
      concatenated.clear();
      for (OpenRun run : taking) {
        concatenated.append(run.batch().keys(), Selection.range(run.row, run.end - run.row));
      }
      columns.reset(taking, sorter.sort(concatenated, merged));
      result = new Batch(merged, columns, 0, merged.size(), false);
    }
    for (OpenRun run : taking) {
      run.row = run.end;
    }
    return result;
  }

  static boolean precedes(Key key, Run run, Key otherKey, Run other) {
    int order = key.compare(otherKey);
    return order < 0 || (order == 0 && run.rank() < other.rank());
  }

  private long cut(List<OpenRun> runs, int maxSlice) {
    OpenRun owner = runs.get(0);
    for (OpenRun run : runs) {
      run.end = run.row + Math.min(maxSlice, run.batch().to() - run.row);
      if (precedes(
          run.batch().key(run.end - 1), run.run, owner.batch().key(owner.end - 1), owner.run)) {
        owner = run;
      }
    }
    Key fence = owner.batch().key(owner.end - 1);
    taking.clear();
    long rows = 0;
    for (OpenRun run : runs) {
      // Later runs stop short of the fence, so runs that only touch are never copied.
      if (run.run.rank() < owner.run.rank()) {
        run.end = run.batch().keys().upperBound(run.row, run.end, fence);
      } else if (run != owner) {
        run.end = run.batch().keys().lowerBound(run.row, run.end, fence);
      }
      if (run.end > run.row) {
        taking.add(run);
        rows += run.end - run.row;
      }
    }
    return rows;
  }
}
