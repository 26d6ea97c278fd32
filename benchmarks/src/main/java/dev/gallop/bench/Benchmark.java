package dev.gallop.bench;

import dev.gallop.bench.Workloads.Query;
import dev.gallop.bench.Workloads.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;

/** Makes the tables, times each query on each engine in turn, and prints the report. */
public final class Benchmark {
  private final BenchmarkOptions options;
  private final Workloads workloads;
  private final TableStore store;
  private final WorkerCommands commands;

  public Benchmark(BenchmarkOptions options) throws IOException {
    options.validate();
    this.options = options;
    workloads = Workloads.load(options.scale);
    store = new TableStore(options.data.resolve("scale-" + options.scale));
    commands = new WorkerCommands(options);
  }

  /** Returns whether every engine finished, and all gave the same results. */
  public boolean run() throws IOException {
    List<Query> queries = options.queries.stream().map(workloads::query).toList();
    Set<Engine> engines = availableEngines();
    makeMissingTables(queries);
    Report report = new Report();
    for (Query query : queries) {
      List<Measurement> measurements = new ArrayList<>();
      for (Engine engine : engines) {
        System.err.printf("Timing %s on %s%n", query.name(), engine);
        try {
          measurements.add(Measurement.take(commands.of(engine), job(engine, query)));
        } catch (IOException failure) {
          report.addFailure(query.name(), engine, Failures.describe(failure));
        }
      }
      report.add(query.name(), measurements);
    }
    System.out.printf(
        "Scale %d, %d cores, %s heap. Times are in seconds.%n%n",
        options.scale, options.cores, options.heap);
    System.out.print(report.markdown());
    return report.passed();
  }

  private Set<Engine> availableEngines() {
    Set<Engine> engines = EnumSet.copyOf(options.engines);
    if (engines.contains(Engine.POLARS) && !commands.hasPolars()) {
      System.err.printf(
          "Skipping Polars: %s cannot import polars. Install it, or name another Python with --python.%n",
          options.python);
      engines.remove(Engine.POLARS);
    }
    if (engines.isEmpty()) {
      throw new IllegalArgumentException("No engine is left to time");
    }
    return engines;
  }

  private void makeMissingTables(List<Query> queries) throws IOException {
    List<Table> missing =
        queries.stream()
            .flatMap(query -> workloads.tablesOf(query).stream())
            .distinct()
            .filter(table -> !store.holds(table))
            .toList();
    if (missing.isEmpty()) {
      return;
    }
    try (SparkSession spark = LocalSpark.start(options.cores, Map.of())) {
      for (Table table : missing) {
        System.err.printf("Making %s in %s%n", table.name(), store.root());
        store.write(spark, table);
      }
    }
  }

  private Job job(Engine engine, Query query) {
    Map<String, String> settings = new HashMap<>(engine.sparkSettings(options.cores));
    settings.putAll(
        engine == Engine.GALLOP
            ? LocalSpark.withGallop(options.gallopSettings)
            : options.peerSettings);
    Map<String, String> tables = store.locations(workloads.tablesOf(query));
    return new Job(engine, query.name(), query.sql(), tables, options.cores, settings);
  }
}
