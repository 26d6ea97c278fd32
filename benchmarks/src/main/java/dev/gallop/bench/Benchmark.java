package dev.gallop.bench;

import dev.gallop.bench.Job.SortedWrite;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;

/** Makes the tables, times each query on each engine in turn, and prints the report. */
public final class Benchmark {
  private final BenchmarkOptions options;
  private final List<Query> queries;
  private final TableStore store;
  private final WorkerCommands commands;
  private final Report report;

  public Benchmark(BenchmarkOptions options) throws IOException {
    options.validate();
    this.options = options;
    queries = options.select(Workloads.load(options.scale));
    store = new TableStore(options.data.resolve("scale-" + options.scale));
    commands = new WorkerCommands(options);
    report = new Report(queries.stream().map(Query::name).toList());
  }

  /** Returns whether no engine failed, and all gave the same results. */
  public boolean run() throws IOException {
    if (options.tablesOnly) {
      makeMissingTables();
      return true;
    }
    Set<Engine> engines = availableEngines();
    makeMissingTables();
    for (List<Query> batch :
        options.shareProcess ? List.of(queries) : queries.stream().map(List::of).toList()) {
      for (Table table : tablesOf(batch)) {
        store.warm(table);
      }
      for (Engine engine : engines) {
        time(engine, batch);
      }
    }
    System.out.printf(
        "Scale %d, %d cores, %s heap, one process for each engine%s. Times are in seconds.%n%n",
        options.scale, options.cores, options.heap, options.shareProcess ? "" : " and query");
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

  private static List<Table> tablesOf(List<Query> queries) {
    return queries.stream().flatMap(query -> query.tables().stream()).distinct().toList();
  }

  private void makeMissingTables() throws IOException {
    List<Table> missing = store.missing(tablesOf(queries));
    if (missing.isEmpty()) {
      return;
    }
    try (SparkSession spark = LocalSpark.start(options.cores, LocalSpark.withGallop(Map.of()))) {
      TpchFunctions.register(spark);
      for (Table table : missing) {
        System.err.printf("Making %s in %s%n", table.name(), store.root());
        boolean byGallop = table.layout().kind() == Layout.Kind.GALLOP;
        spark.conf().set("spark.gallop.mode", byGallop ? "auto" : "off");
        store.write(spark, table);
      }
    }
  }

  /** Runs the queries in one process, and after a failure goes on in another. */
  private void time(Engine engine, List<Query> batch) {
    Queue<Query> waiting = new ArrayDeque<>();
    for (Query query : batch) {
      String reason = query.skipped().get(engine);
      if (reason == null) {
        waiting.add(query);
      } else {
        report.addSkipped(query.name(), engine, reason);
      }
    }
    while (!waiting.isEmpty()) {
      Query query = waiting.remove();
      try (WorkerProcess worker = new WorkerProcess(commands.of(engine), options.timeLimit)) {
        measure(worker, engine, query);
        while (!waiting.isEmpty()) {
          query = waiting.remove();
          measure(worker, engine, query);
        }
      } catch (TimeoutException tooSlow) {
        System.err.println("stopped at the time limit");
        report.addUnfinished(query.name(), engine, options.timeLimit);
      } catch (IOException failure) {
        report.addFailure(query.name(), engine, Failures.describe(failure));
      }
    }
  }

  private void measure(WorkerProcess worker, Engine engine, Query query)
      throws IOException, TimeoutException {
    System.err.printf("Timing %s on %s: ", query.name(), engine);
    Budget budget = new Budget(options.engineBudgets.getOrDefault(engine, options.budget));
    Measurement measurement = Measurement.take(worker, job(engine, query), budget);
    System.err.printf(Locale.ROOT, "%.3f s%n", measurement.warmSeconds());
    report.add(query.name(), measurement);
  }

  private Job job(Engine engine, Query query) {
    Map<String, String> settings = new HashMap<>(engine.sparkSettings(options.cores));
    settings.putAll(
        engine == Engine.GALLOP
            ? LocalSpark.withGallop(options.gallopSettings)
            : options.peerSettings);
    List<StoredTable> tables = query.tables().stream().map(store::stored).toList();
    SortedWrite write = null;
    if (query.writeOrder() != null) {
      StoredTable original = tables.get(0);
      String copy = LocalSpark.temporaryDirectory().toString();
      write = new SortedWrite(original.directory(), copy, List.of(query.writeOrder().split(", ")));
      tables = List.of(new StoredTable(original.name(), copy, Layout.PLAIN));
    }
    return new Job(
        engine,
        query.name(),
        query.rewrites().getOrDefault(engine, query.sql()),
        tables,
        options.cores,
        settings,
        query.settings().getOrDefault(engine, Map.of()),
        write);
  }
}
