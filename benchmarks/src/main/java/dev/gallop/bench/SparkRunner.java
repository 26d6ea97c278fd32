package dev.gallop.bench;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Stock Spark, Gallop or Comet: they differ only in their settings. */
final class SparkRunner implements Runner {
  private final PeakHeap peakHeap = PeakHeap.watch();
  private final Job job;
  private final SparkSession spark;

  SparkRunner(Job job) {
    this.job = job;
    spark = LocalSpark.start(job.cores(), job.sparkSettings());
    LocalSpark.createViews(spark, job.tables());
  }

  @Override
  public Run run() {
    long start = System.nanoTime();
    Dataset<Row> query = spark.sql(job.sql());
    List<Row> rows = query.collectAsList();
    double seconds = Runner.secondsSince(start);
    return new Run(
        seconds,
        rows.stream().map(row -> Results.row(row.size(), row::get)).toList(),
        peakHeap.bytes(),
        job.engine() == Engine.GALLOP
            ? PlanSummary.of(query.queryExecution().executedPlan())
            : null);
  }

  @Override
  public void close() {
    spark.stop();
  }
}
