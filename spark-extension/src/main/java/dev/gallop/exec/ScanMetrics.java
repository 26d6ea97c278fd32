package dev.gallop.exec;

import dev.gallop.datasource.scan.ScanCounters;
import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The metrics of a scan that its tasks add to. */
record ScanMetrics(SQLMetric rows, SQLMetric rowsSorted, SQLMetric pages, SQLMetric bytes)
    implements Serializable {
  private static final String FILES = "numFiles";
  private static final String PAGES_TOTAL = "pagesTotal";
  private static final String BYTES_TOTAL = "bytesTotal";
  private static final String ROWS = "numOutputRows";
  private static final String ROWS_SORTED = "rowsSorted";
  private static final String PAGES_READ = "pagesRead";
  private static final String BYTES_READ = "bytesRead";

  static Map<String, SQLMetric> create(SparkContext context) {
    return Map.of(
        FILES,
        SQLMetrics.createMetric(context, "number of files"),
        PAGES_TOTAL,
        SQLMetrics.createMetric(context, "pages in the scanned columns"),
        BYTES_TOTAL,
        SQLMetrics.createSizeMetric(context, "size of the scanned columns", -1),
        PAGES_READ,
        SQLMetrics.createMetric(context, "pages read"),
        BYTES_READ,
        SQLMetrics.createSizeMetric(context, "bytes read", -1),
        ROWS,
        SQLMetrics.createMetric(context, "number of output rows"),
        ROWS_SORTED,
        SQLMetrics.createMetric(context, "rows that needed sorting"));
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

  /** Sets what only the driver knows. */
  static void postTotals(SparkPlan scan, int files, long pages, long bytes) {
    List<SQLMetric> totals =
        Stream.of(FILES, PAGES_TOTAL, BYTES_TOTAL).map(scan::longMetric).toList();
    totals.get(0).set(files);
    totals.get(1).set(pages);
    totals.get(2).set(bytes);
    String execution = scan.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    SQLMetrics.postDriverMetricUpdates(scan.sparkContext(), execution, Scala.seq(totals));
  }
}
