package dev.gallop.ui;

import java.util.List;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** A query that has started. It is reported on when someone asks, from its plan as it is then. */
final class RunningQuery {
  private final SparkListenerSQLExecutionStart start;
  private final QueryMetrics metrics = new QueryMetrics();
  private @Nullable JoinReporter reporter;
  private List<JoinReport> joins = List.of();
  private boolean hasHadJoins;

  RunningQuery(SparkListenerSQLExecutionStart start) {
    this.start = start;
  }

  QueryMetrics metrics() {
    return metrics;
  }

  /** Whether any report so far had a join. Joins have no decision where Gallop is off. */
  synchronized boolean hasHadJoins() {
    return hasHadJoins;
  }

  synchronized QueryReport soFar() {
    return report(
        SQLExecution.getQueryExecution(start.executionId()), QueryReport.Status.RUNNING, null);
  }

  synchronized QueryReport end(SparkListenerSQLExecutionEnd end) {
    return report(
        end.qe(),
        end.executionFailure().isDefined()
            ? QueryReport.Status.FAILED
            : QueryReport.Status.COMPLETED,
        end.time() - start.time());
  }

  private QueryReport report(
      @Nullable QueryExecution execution, QueryReport.Status status, @Nullable Long duration) {
    if (execution != null) {
      if (reporter == null) {
        reporter = new JoinReporter(metrics, Disclosure.of(start, execution.sparkSession()));
      }
      joins = reporter.joinsOf(execution.executedPlan(), status);
      hasHadJoins |= !joins.isEmpty();
    }
    return new QueryReport(
        start.executionId(), start.description(), status, start.time(), duration, joins);
  }
}
