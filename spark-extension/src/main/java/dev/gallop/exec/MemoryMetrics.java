package dev.gallop.exec;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What an operator has reserved and spilled. */
public record MemoryMetrics(SQLMetric peak, SQLMetric spilled) implements Serializable {
  private static final String PEAK = "peakMemory";
  private static final String SPILLED = "spillSize";

  /** A map that the caller may add to. */
  static Map<String, SQLMetric> create(SparkContext context) {
    Map<String, SQLMetric> metrics = new HashMap<>();
    metrics.put(PEAK, SQLMetrics.createSizeMetric(context, "peak memory", -1));
    metrics.put(SPILLED, SQLMetrics.createSizeMetric(context, "spill size", -1));
    return metrics;
  }

  public static MemoryMetrics of(SparkPlan node) {
    return new MemoryMetrics(node.longMetric(PEAK), node.longMetric(SPILLED));
  }
}
