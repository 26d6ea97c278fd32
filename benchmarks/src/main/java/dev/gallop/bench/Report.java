package dev.gallop.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The benchmark's findings, as Markdown: warm times side by side, every figure, and notes. */
final class Report {
  private final Map<String, QueryReport> queries = new LinkedHashMap<>();
  private final Set<Engine> engines = EnumSet.noneOf(Engine.class);

  Report(List<String> queryNames) {
    queryNames.forEach(name -> queries.put(name, new QueryReport(name)));
  }

  void add(String query, Measurement measurement) {
    of(query, measurement.engine()).add(measurement);
  }

  void addSkipped(String query, Engine engine, String reason) {
    of(query, engine).addGap(engine, "not run", engine + " was not run: it " + reason);
  }

  /** A peer may be too slow, but Gallop may not. */
  void addUnfinished(String query, Engine engine, int limitSeconds) {
    String text = "did not finish in " + limitSeconds + " s";
    if (engine == Engine.GALLOP) {
      addFailure(query, engine, text);
    } else {
      of(query, engine).addGap(engine, "over " + limitSeconds, engine + " " + text);
    }
  }

  void addFailure(String query, Engine engine, String reason) {
    of(query, engine).addFailure(engine, reason);
  }

  boolean passed() {
    return queries.values().stream().allMatch(QueryReport::passed);
  }

  String markdown() {
    List<String> summaryHeader = new ArrayList<>(List.of("Query"));
    engines.forEach(engine -> summaryHeader.add(engine.toString()));
    summaryHeader.add("Fastest peer ÷ Gallop");
    List<List<String>> summary = new ArrayList<>();
    List<List<String>> details = new ArrayList<>();
    StringBuilder notes = new StringBuilder();
    queries.forEach((name, query) -> {
      summary.add(query.summary(engines));
      details.addAll(query.details());
      query.notes().forEach(note -> notes.append("- " + name + ": " + note + "\n"));
    });
    return String.join(
        "\n",
        MarkdownTable.render(summaryHeader, summary),
        MarkdownTable.render(QueryReport.DETAILS_HEADER, details),
        notes);
  }

  private QueryReport of(String query, Engine engine) {
    engines.add(engine);
    return requireNonNull(queries.get(query));
  }
}
