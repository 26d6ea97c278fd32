package dev.gallop.ui;

import dev.gallop.core.vector.LongVector;
import dev.gallop.datasource.sql.Scala;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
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
  private static final long ABSENT = -1;

  private final Set<Object> stages = new HashSet<>();
  private final Map<Long, LongVector> valuesById = new HashMap<>();

  synchronized void watch(SparkListenerJobStart job) {
    stages.addAll(Scala.list(job.stageIds()));
  }

  synchronized void add(SparkListenerTaskEnd task) {
    if (!stages.contains(task.stageId()) || !task.taskInfo().successful()) {
      return;
    }
    for (AccumulableInfo info : Scala.<AccumulableInfo>list(task.taskInfo().accumulables())) {
      if (info.metadata().contains("sql") && Scala.orNull(info.update()) instanceof Long value) {
        set(info.id(), task.taskInfo().partitionId(), value);
      }
    }
  }

  synchronized void add(SparkListenerDriverAccumUpdates updates) {
    for (var update : Scala.<Tuple2<Object, Object>>list(updates.accumUpdates())) {
      set((Long) update._1(), 0, (Long) update._2());
    }
  }

  /** Null if the node has no such metric. */
  @Nullable Long sum(SparkPlan node, String name) {
    return node.metrics().contains(name) ? Arrays.stream(perTask(node, name)).sum() : null;
  }

  /** A metric's value in each task, from the first to the last that any metric of the node saw. */
  synchronized long[] perTask(SparkPlan node, String name) {
    int first = Integer.MAX_VALUE;
    int end = 0;
    for (SQLMetric metric : Scala.javaMap(node.metrics()).values()) {
      LongVector values = valuesById.get(metric.id());
      if (values != null) {
        int seen = 0;
        while (values.get(seen) == ABSENT) {
          seen++;
        }
        first = Math.min(first, seen);
        end = Math.max(end, values.size());
      }
    }
    long[] result = new long[Math.max(0, end - first)];
    SQLMetric metric = Scala.orNull(node.metrics().get(name));
    LongVector values = metric == null ? null : valuesById.get(metric.id());
    for (int partition = first; values != null && partition < values.size(); partition++) {
      result[partition - first] = Math.max(0, values.get(partition));
    }
    return result;
  }

  private void set(long id, int partition, long value) {
    LongVector values = valuesById.computeIfAbsent(id, key -> new LongVector());
    while (values.size() <= partition) {
      values.add(ABSENT);
    }
    values.values()[partition] = Math.max(0, value);
  }
}
