package dev.gallop.datasource.scan;

import dev.gallop.datasource.file.ParquetTable.ListedFile;
import dev.gallop.datasource.sql.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Cuts files into tasks of one size, within the limits that Spark's own scan follows. */
public final class EvenTasks {
  /** With more, an idle core at the end costs less than opening row groups twice. */
  private static final int MAX_WAVES_TO_CUT_ROW_GROUPS = 4;

  private EvenTasks() {}

  /** At least this many tasks, so that no core is idle during the last of them. */
  public static int inWholeWaves(double tasks, int cores) {
    return (int) Math.min(1 << 20, Math.ceil(tasks / cores) * cores);
  }

  /** Keeps the order of the files. */
  public static List<Split.Task> of(SparkSession session, List<ListedFile> files) {
    SQLConf conf = session.sessionState().conf();
    double openCost = conf.filesOpenCostInBytes();
    double total = files.stream().mapToDouble(listed -> listed.file().length() + openCost).sum();
    double count = count(total, session);
    double share = Math.max(1, total / count);
    double smallestPart = Math.max(1, Math.min(openCost, share / 4));
    boolean cuts =
        count <= (double) MAX_WAVES_TO_CUT_ROW_GROUPS * session.sparkContext().defaultParallelism();

    Map<Long, List<Split>> tasks = new TreeMap<>();
    double passed = 0;
    for (ListedFile listed : files) {
      long length = listed.file().length();
      double start = passed + openCost / 2;
      for (long from = 0, to; from < length; from = to) {
        double edge = (Math.floor((start + from + smallestPart) / share) + 1) * share - start;
        to = edge > length - smallestPart ? length : Math.max(from + 1, (long) edge);
        long task = (long) ((start + (from + to) / 2.0) / share);
        tasks
            .computeIfAbsent(task, unused -> new ArrayList<>())
            .add(new Split(listed, from, to, cuts));
      }
      passed += length + openCost;
    }
    return tasks.values().stream().map(Split.Task::new).toList();
  }

  private static double count(double bytes, SparkSession session) {
    SQLConf conf = session.sessionState().conf();
    int cores =
        Stream.of(
                conf.filesMinPartitionNum(), conf.getConf(SQLConf.LEAF_NODE_DEFAULT_PARALLELISM()))
            .flatMap(setting -> Stream.ofNullable((Integer) Scala.orNull(setting)))
            .findFirst()
            .orElse(session.sparkContext().defaultParallelism());
    double bySize = bytes / Math.max(1, conf.filesMaxPartitionBytes());
    double worthwhile =
        Math.min(cores, Math.floor(bytes / Math.max(1, conf.filesOpenCostInBytes())));
    double count =
        bySize > cores ? inWholeWaves(bySize, cores) : Math.max(Math.ceil(bySize), worthwhile);
    return Scala.orNull(conf.filesMaxPartitionNum()) instanceof Integer most
        ? Math.min(most, count)
        : count;
  }
}
