package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Splitters;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.scan.EvenTasks;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A join cut into tasks: each task's key range, and for each table the zones that each task reads.
 */
public record Division(List<KeyRange> ranges, List<List<Zones>> shares) {
  /** Zones that straddle a task's ends are read twice. Past this factor, fewer tasks do better. */
  private static final double MAX_REREADING = 1.5;

  /** Narrow rows make few bytes, but a task should still be short enough to retry. */
  private static final long MAX_TASK_ROWS = 64_000_000;

  /** Cuts into the wanted number of tasks, or into fewer, down to one a core, if zones overlap. */
  public static Division of(List<Zones> tables, int wanted, int cores) {
    long rows = tables.stream().mapToLong(Zones::totalRows).sum();
    for (int tasks = wanted; ; tasks = Math.max(cores, tasks / 2)) {
      List<KeyRange> ranges = Splitters.cut(tables, tasks);
      if (tasks <= cores
          || tables.stream().mapToLong(zones -> zones.rowsRead(ranges)).sum()
              <= MAX_REREADING * rows) {
        return new Division(ranges, tables.stream().map(zones -> zones.divide(ranges)).toList());
      }
    }
  }

  /** How many tasks some work should be: few and large, and a whole number of waves. */
  public static int taskCount(long rows, double bytes, SparkSession session) {
    SQLConf conf = session.sessionState().conf();
    int cores = session.sparkContext().defaultParallelism();
    double bySize = Math.max(bytes / conf.filesMaxPartitionBytes(), (double) rows / MAX_TASK_ROWS);
    if (bySize > cores) {
      return EvenTasks.inWholeWaves(bySize, cores);
    }
    // Few rows can be much work, here and in the operators above. Spark's scan goes by their bytes.
    double worthwhile =
        Math.max(
            (double) rows / GallopSettings.of(conf).minTaskRows(),
            bytes / Math.max(1, conf.filesOpenCostInBytes()));
    return (int) Math.max(Math.max(1, Math.ceil(bySize)), Math.min(cores, worthwhile));
  }

  /** The rows that the tasks read in all. */
  public long rowsRead() {
    return taskRows().sum();
  }

  public long longestTask() {
    return taskRows().max().orElse(0);
  }

  /** How many zones of a table a task has open at a time, for the table where it is most. */
  public double overlap() {
    return shares.stream()
        .mapToDouble(table ->
            table.stream().mapToDouble(zones -> zones.overlap() * zones.size()).sum()
                / Math.max(1, table.stream().mapToInt(Zones::size).sum()))
        .reduce(1, Math::max);
  }

  private LongStream taskRows() {
    return IntStream.range(0, ranges.size())
        .mapToLong(task -> shares.stream().mapToLong(table -> table.get(task).totalRows()).sum());
  }
}
