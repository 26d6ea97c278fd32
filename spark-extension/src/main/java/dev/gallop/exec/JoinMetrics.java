package dev.gallop.exec;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The metrics of a join that its tasks add to. */
record JoinMetrics(SQLMetric rows, SQLMetric time, SQLMetric peakMemory, SQLMetric spilled)
    implements Serializable {
  private static final String ROWS = "numOutputRows";
  private static final String TIME = "joinTime";
  private static final String PEAK_MEMORY = "peakMemory";
  private static final String SPILLED = "spillSize";

  static Map<String, SQLMetric> create(SparkContext context) {
    return Map.of(
        ROWS, SQLMetrics.createMetric(context, "number of output rows"),
        TIME, SQLMetrics.createNanoTimingMetric(context, "time to read and join", -1),
        PEAK_MEMORY, SQLMetrics.createSizeMetric(context, "peak memory", -1),
        SPILLED, SQLMetrics.createSizeMetric(context, "spill size", -1));
  }

  static JoinMetrics of(SparkPlan join) {
    return new JoinMetrics(
        join.longMetric(ROWS),
        join.longMetric(TIME),
        join.longMetric(PEAK_MEMORY),
        join.longMetric(SPILLED));
  }
}
