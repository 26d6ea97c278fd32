package dev.gallop.bench;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanHelper;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.runtime.BoxedUnit;

/** Whether Gallop ran a query's join, and how much each of its scans read. */
record PlanSummary(boolean mergeJoin, List<Scan> scans) {
  record Scan(long pagesRead, long pagesTotal) {}

  static PlanSummary of(SparkPlan executedPlan) {
    List<SparkPlan> nodes = new ArrayList<>();
    new AdaptiveSparkPlanHelper() {}.foreach(
        executedPlan,
        node -> {
          nodes.add(node);
          return BoxedUnit.UNIT;
        });
    return new PlanSummary(
        nodes.stream().anyMatch(node -> node.nodeName().startsWith("GallopMergeJoin")),
        nodes.stream()
            .filter(node -> node.nodeName().startsWith("GallopScan"))
            .map(node -> new Scan(metric(node, "pagesRead"), metric(node, "pagesTotal")))
            .toList());
  }

  private static long metric(SparkPlan node, String name) {
    Option<SQLMetric> metric = node.metrics().get(name);
    if (metric.isEmpty()) {
      throw new IllegalStateException(node.nodeName() + " has no metric " + name);
    }
    return metric.get().value();
  }
}
