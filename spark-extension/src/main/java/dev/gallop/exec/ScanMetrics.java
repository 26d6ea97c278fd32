package dev.gallop.exec;

import dev.gallop.datasource.scan.ScanCounters;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The metrics of a scan that its tasks add to. */
record ScanMetrics(SQLMetric rows, SQLMetric rowsSorted, SQLMetric pages, SQLMetric bytes)
    implements Serializable {
  static final String FILES = "numFiles";
  static final String PAGES_TOTAL = "pagesTotal";
  private static final String ROWS = "numOutputRows";
  private static final String ROWS_SORTED = "rowsSorted";
  private static final String PAGES_READ = "pagesRead";
  private static final String BYTES_READ = "bytesRead";

  static Map<String, SQLMetric> create(SparkContext context) {
    return Map.of(
        FILES, SQLMetrics.createMetric(context, "number of files"),
        PAGES_TOTAL, SQLMetrics.createMetric(context, "pages in the scanned columns"),
        PAGES_READ, SQLMetrics.createMetric(context, "pages read"),
        BYTES_READ, SQLMetrics.createSizeMetric(context, "bytes read", -1),
        ROWS, SQLMetrics.createMetric(context, "number of output rows"),
        ROWS_SORTED, SQLMetrics.createMetric(context, "rows that needed sorting"));
  }

  static ScanMetrics of(SparkPlan scan) {
    return new ScanMetrics(
        scan.longMetric(ROWS),
        scan.longMetric(ROWS_SORTED),
        scan.longMetric(PAGES_READ),
        scan.longMetric(BYTES_READ));
  }

  void add(ScanCounters counters, TaskContext task) {
    rows.add(counters.rows());
    rowsSorted.add(counters.rowsSorted());
    pages.add(counters.read().pages());
    bytes.add(counters.read().bytes());
    task.taskMetrics().inputMetrics().incRecordsRead(counters.rows());
    task.taskMetrics().inputMetrics().incBytesRead(counters.read().bytes());
  }
}
