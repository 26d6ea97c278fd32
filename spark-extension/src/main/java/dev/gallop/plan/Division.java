package dev.gallop.plan;

import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Splitters;
import dev.gallop.core.zone.Zones;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A join cut into tasks: each task's key range, and the zones that it reads of each side. */
record Division(List<KeyRange> ranges, List<Zones> left, List<Zones> right) {
  /** Zones that straddle a task's ends are read twice. Past this factor, fewer tasks do better. */
  private static final double MAX_REREADING = 1.5;

  /** Cuts into the wanted number of tasks, or into fewer, down to one a core, if zones overlap. */
  static Division of(Zones left, Zones right, int wanted, int cores) {
    long rows = left.totalRows() + right.totalRows();
    for (int tasks = wanted; ; tasks = Math.max(cores, tasks / 2)) {
      List<KeyRange> ranges = Splitters.cut(List.of(left, right), tasks);
      if (tasks <= cores
          || left.rowsRead(ranges) + right.rowsRead(ranges) <= MAX_REREADING * rows) {
        return new Division(ranges, left.divide(ranges), right.divide(ranges));
      }
    }
  }

  /** The rows that the busiest core reads. */
  double longestShare(int cores) {
    return Math.max((double) taskRows().max().orElse(0), (double) taskRows().sum() / cores);
  }

  private LongStream taskRows() {
    return IntStream.range(0, ranges.size())
        .mapToLong(task -> left.get(task).totalRows() + right.get(task).totalRows());
  }
}
