package dev.gallop.exec;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The metrics of a join that its tasks add to. */
public record JoinMetrics(SQLMetric rows, SQLMetric time, MemoryMetrics memory)
    implements Serializable {
  private static final String ROWS = "numOutputRows";
  private static final String TIME = "joinTime";

  static Map<String, SQLMetric> create(SparkContext context) {
    Map<String, SQLMetric> metrics = MemoryMetrics.create(context);
    metrics.put(ROWS, SQLMetrics.createMetric(context, "number of output rows"));
    metrics.put(TIME, SQLMetrics.createNanoTimingMetric(context, "time to read and join", -1));
    return metrics;
  }

  static JoinMetrics of(SparkPlan join) {
    return new JoinMetrics(join.longMetric(ROWS), join.longMetric(TIME), MemoryMetrics.of(join));
  }
}
