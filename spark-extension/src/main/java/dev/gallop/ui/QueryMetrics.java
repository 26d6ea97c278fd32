package dev.gallop.ui;

import dev.gallop.core.vector.LongVector;
import dev.gallop.datasource.sql.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * One execution's SQL metrics, partition by partition. The plan's own counters will not do: they
 * are sums, and running the same Dataset again resets them. A partition that is computed twice, for
 * a retry or for the sample of a sort, counts once.
 */
final class QueryMetrics {
  private static final int DRIVER = -1;

  private record StageValues(BitSet partitions, LongVector values) {}

  private final Set<Object> stages = new HashSet<>();

  /** The latest stage comes first. */
  private final Map<Long, Map<Integer, StageValues>> stagesOfMetric = new HashMap<>();

  synchronized void watch(SparkListenerJobStart job) {
    stages.addAll(Scala.list(job.stageIds()));
  }

  synchronized void add(SparkListenerTaskEnd task) {
    if (!stages.contains(task.stageId()) || !task.taskInfo().successful()) {
      return;
    }
    for (AccumulableInfo info : Scala.<AccumulableInfo>list(task.taskInfo().accumulables())) {
      if (info.metadata().contains("sql") && Scala.orNull(info.update()) instanceof Long value) {
        set(info.id(), task.stageId(), task.taskInfo().partitionId(), value);
      }
    }
  }

  synchronized void add(SparkListenerDriverAccumUpdates updates) {
    for (var update : Scala.<Tuple2<Object, Object>>list(updates.accumUpdates())) {
      set((Long) update._1(), DRIVER, 0, (Long) update._2());
    }
  }

  /** Null if the node has no such metric. */
  @Nullable Long sum(SparkPlan node, String name) {
    return node.metrics().contains(name) ? Arrays.stream(perTask(node, name)).sum() : null;
  }

  /** A metric's value in each task, from the first to the last that any metric of the node saw. */
  synchronized long[] perTask(SparkPlan node, String name) {
    BitSet partitions = new BitSet();
    for (SQLMetric metric : Scala.javaMap(node.metrics()).values()) {
      latestRun(metric).forEach(stage -> partitions.or(stage.partitions));
    }
    int first = Math.max(0, partitions.nextSetBit(0));
    long[] result = new long[partitions.length() - first];
    SQLMetric metric = Scala.orNull(node.metrics().get(name));
    for (StageValues stage : metric == null ? List.<StageValues>of() : latestRun(metric)) {
      stage.partitions.stream().forEach(each -> result[each - first] = stage.values.get(each));
    }
    return result;
  }

  /** A LIMIT runs a node's partitions in several stages. Stages that overlap ran it again. */
  private List<StageValues> latestRun(SQLMetric metric) {
    List<StageValues> run = new ArrayList<>();
    BitSet covered = new BitSet();
    for (StageValues stage : stagesOfMetric.getOrDefault(metric.id(), Map.of()).values()) {
      if (!covered.intersects(stage.partitions)) {
        covered.or(stage.partitions);
        run.add(stage);
      }
    }
    return run;
  }

  private void set(long metric, int stageId, int partition, long value) {
    StageValues stage =
        stagesOfMetric
            .computeIfAbsent(metric, key -> new TreeMap<>(Comparator.reverseOrder()))
            .computeIfAbsent(stageId, key -> new StageValues(new BitSet(), new LongVector()));
    while (stage.values.size() <= partition) {
      stage.values.add(0);
    }
    stage.values.values()[partition] = Math.max(0, value);
    stage.partitions.set(partition);
  }
}
