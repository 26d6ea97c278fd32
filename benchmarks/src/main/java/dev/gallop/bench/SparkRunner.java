package dev.gallop.bench;

import dev.gallop.bench.Job.SortedWrite;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** Stock Spark, Gallop or Comet. A process's jobs share one context, and each has a session. */
final class SparkRunner implements Runner {
  private static final PeakHeap PEAK_HEAP = PeakHeap.watch();

  private final Job job;
  private final SparkSession spark;

  SparkRunner(Job job) {
    this.job = job;
    spark = LocalSpark.start(job.cores(), job.sparkSettings()).newSession();
    SparkSession.setActiveSession(spark);
    job.querySettings().forEach(spark.conf()::set);
  }

  @Override
  public void registerTables() {
    job.tables().forEach(table -> table.register(spark));
  }

  @Override
  public Run run() {
    long start = System.nanoTime();
    Dataset<Row> query = build();
    List<Row> rows = query.collectAsList();
    double seconds = Runner.secondsSince(start);
    return new Run(
        seconds,
        rows.stream().map(row -> Results.row(row.size(), row::get)).toList(),
        PEAK_HEAP.bytes(),
        job.engine() == Engine.GALLOP
            ? PlanSummary.of(query.queryExecution().executedPlan())
            : null);
  }

  private Dataset<Row> build() {
    Function<SparkSession, Dataset<Row>> form = DataFrameQueries.BY_NAME.get(job.query());
    return job.engine() == Engine.GALLOP && form != null ? form.apply(spark) : spark.sql(job.sql());
  }

  @Override
  public void write(SortedWrite write) {
    Dataset<Row> rows = spark.read().parquet(write.from());
    if (job.engine() == Engine.GALLOP) {
      new Layout(Layout.Kind.GALLOP, String.join(", ", write.order())).write(rows, write.to());
    } else {
      Column[] order = write.order().stream().map(functions::col).toArray(Column[]::new);
      Layout.PLAIN.write(rows.orderBy(order), write.to());
    }
  }

  /** Leaves the context running; Spark stops it when the process exits. */
  @Override
  public void close() {
    SparkSession.clearActiveSession();
  }
}
