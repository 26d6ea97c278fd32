package dev.gallop.launcher;

import dev.gallop.bench.LocalSpark;
import dev.gallop.bench.Query;
import dev.gallop.bench.Table;
import dev.gallop.bench.TableStore;
import dev.gallop.bench.Workloads;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "demo",
    description = "Runs one join without Gallop and with it, on generated data.")
final class DemoCommand implements Callable<Integer> {
  /** About 45 MB a side: too much for Spark to broadcast, yet joined in seconds. */
  private static final long SCALE = 100_000;

  private record Outcome(List<Row> rows, double seconds, SparkPlan plan) {}

  @Override
  public Integer call() throws IOException {
    Query query = Workloads.load(SCALE).query("unique");
    try (SparkSession spark =
        LocalSpark.start(LocalSpark.allCores(), LocalSpark.withGallop(Map.of()))) {
      makeTables(spark, query.tables());
      System.out.printf("%nThe query:%n  %s%n", query.sql());
      Outcome without = show(spark, query, "Without Gallop", "off");
      Outcome with = show(spark, query, "With Gallop", "auto");
      if (!with.rows().equals(without.rows())) {
        throw new IllegalStateException("The results differ");
      }
      System.out.printf(
          Locale.ROOT,
          "%nThe results are equal. Second runs: %.2f s without Gallop, %.2f s with it (%.1fx).%n",
          without.seconds(),
          with.seconds(),
          without.seconds() / with.seconds());
    }
    return ExitCode.OK;
  }

  private static void makeTables(SparkSession spark, List<Table> tables) throws IOException {
    System.out.println("Writing plain Parquet tables whose rows happen to be in key order:");
    TableStore store = new TableStore(LocalSpark.temporaryDirectory());
    for (Table table : tables) {
      System.out.printf("  %s: %s%n", table.name(), table.sql());
      store.write(spark, table);
    }
    store.register(spark, tables);
  }

  /** Runs the query twice, since the first run also pays for warming up the JVM. */
  private static Outcome show(SparkSession spark, Query query, String title, String mode) {
    System.out.printf("%n== %s (spark.gallop.mode=%s) ==%n", title, mode);
    spark.conf().set("spark.gallop.mode", mode);
    Outcome first = run(spark, query);
    Outcome second = run(spark, query);
    System.out.println(second.plan().treeString());
    System.out.printf(
        Locale.ROOT,
        "Result: %s%nTime: %.2f s for the first run, %.2f s for the second%n",
        second.rows(),
        first.seconds(),
        second.seconds());
    return second;
  }

  private static Outcome run(SparkSession spark, Query query) {
    long start = System.nanoTime();
    Dataset<Row> result = spark.sql(query.sql());
    List<Row> rows = result.collectAsList();
    double seconds = (System.nanoTime() - start) / 1e9;
    SparkPlan plan = result.queryExecution().executedPlan();
    return new Outcome(
        rows,
        seconds,
        plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.executedPlan() : plan);
  }
}
