package dev.gallop.bench;

import dev.gallop.bench.Job.SortedWrite;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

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
    store = new TableStore(options.data.resolve("scale-" + options.scale));
    commands = new WorkerCommands(options);
    queries = withWriters(options.select(Workloads.load(options.scale)));
    report = new Report(queries.stream().map(Query::name).toList());
  }

  /** Returns whether no engine failed, and all gave the same results. */
  public boolean run() throws IOException {
    Set<Engine> engines = options.tablesOnly || options.versusOff ? Set.of() : availableEngines();
    new TableMaker(store, options).makeMissing(tablesOf(queries));
    if (options.tablesOnly) {
      return true;
    }
    return options.versusOff ? compareModes() : compareEngines(engines);
  }

  private boolean compareEngines(Set<Engine> engines) throws IOException {
    for (List<Query> batch :
        options.shareProcess ? List.of(queries) : queries.stream().map(List::of).toList()) {
      store.warm(tablesOf(batch));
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

  private boolean compareModes() throws IOException {
    List<List<String>> lines = new ArrayList<>();
    boolean agree = true;
    try (WorkerProcess worker = new WorkerProcess(commands.of(Engine.GALLOP), options.timeLimit)) {
      for (Query query : queries) {
        String reason = reasonToSkip(Engine.GALLOP, query);
        if (reason != null) {
          System.err.printf("Skipping %s: Gallop %s%n", query.name(), reason);
          continue;
        }
        store.warm(query.tables());
        ModeComparison comparison =
            ModeComparison.take(worker, job(Engine.GALLOP, query), budget(Engine.GALLOP));
        System.err.println(String.join(" | ", comparison.cells()));
        lines.add(comparison.cells());
        agree &= comparison.rowsAgree();
      }
    } catch (TimeoutException tooSlow) {
      throw new IOException("A run did not finish in " + options.timeLimit + " s", tooSlow);
    } finally {
      System.out.printf(
          "Scale %d, %d cores, %s heap, one process. Times are in seconds.%n%n%s",
          options.scale,
          options.cores,
          options.heap,
          MarkdownTable.render(ModeComparison.HEADER, lines));
    }
    return agree;
  }

  /** Leaves out the queries whose tables a missing Python module would have to write. */
  private List<Query> withWriters(List<Query> wanted) {
    List<Query> possible = new ArrayList<>();
    for (Query query : wanted) {
      String modules =
          store.missing(query.tables()).stream()
              .map(table -> table.layout().kind())
              .filter(kind -> kind.writer() == Engine.POLARS)
              .map(kind -> kind == Layout.Kind.PYARROW ? "polars, pyarrow" : "polars")
              .findFirst()
              .orElse(null);
      if (modules == null || commands.canImport(modules)) {
        possible.add(query);
      } else {
        System.err.printf(
            "Skipping %s: %s cannot import %s to write its tables.%n",
            query.name(), options.python, modules);
      }
    }
    return possible;
  }

  private Set<Engine> availableEngines() {
    Set<Engine> engines = EnumSet.copyOf(options.engines);
    if (engines.contains(Engine.POLARS) && !commands.canImport("polars")) {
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

  /** Runs the queries in one process, and after a failure goes on in another. */
  private void time(Engine engine, List<Query> batch) {
    Queue<Query> waiting = new ArrayDeque<>();
    for (Query query : batch) {
      String reason = reasonToSkip(engine, query);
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
    Measurement measurement = Measurement.take(worker, job(engine, query), budget(engine));
    System.err.printf(Locale.ROOT, "%.3f s%n", measurement.warmSeconds());
    report.add(query.name(), measurement);
  }

  private @Nullable String reasonToSkip(Engine engine, Query query) {
    String obstacle = engine == Engine.GALLOP ? options.way.obstacle(query) : null;
    return obstacle != null ? obstacle : query.skipped().get(engine);
  }

  private Budget budget(Engine engine) {
    return new Budget(options.engineBudgets.getOrDefault(engine, options.budget));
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
      StoredTable original = tables.getFirst();
      String copy = LocalSpark.temporaryDirectory().toString();
      write =
          new SortedWrite(
              original.directory(), copy, List.of(query.writeOrder().split(", ")), false);
      tables = List.of(new StoredTable(original.name(), copy, Layout.PLAIN));
    }
    Job job =
        new Job(
            engine,
            options.way,
            query.name(),
            query.rewrites().getOrDefault(engine, query.sql()),
            tables,
            options.cores,
            settings,
            query.settings().getOrDefault(engine, Map.of()),
            write,
            query.writesResult() ? LocalSpark.temporaryDirectory().toString() : null);
    return engine == Engine.GALLOP && options.way == Way.SOURCE
        ? job.with("spark.sql.sources.default", "gallop")
        : job;
  }
}
