package dev.gallop.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The benchmark's findings, as Markdown. */
final class Report {
  private static final List<String> HEADER =
      List.of(
          "Query",
          "Engine",
          "First",
          "Third",
          "Warm",
          "Runs",
          "First ÷ Gallop",
          "Warm ÷ Gallop",
          "Peak heap",
          "Peak RSS");

  private final List<List<String>> rows = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private boolean passed = true;

  void add(String query, List<Measurement> measurements) {
    if (measurements.isEmpty()) {
      return;
    }
    Optional<Measurement> gallop =
        measurements.stream().filter(each -> each.engine() == Engine.GALLOP).findAny();
    for (Measurement each : measurements) {
      List<Run> runs = each.runs();
      rows.add(
          List.of(
              query,
              each.engine().toString(),
              seconds(each.first().seconds()),
              runs.size() < 3 ? "" : seconds(runs.get(2).seconds()),
              seconds(each.warmSeconds()),
              Integer.toString(runs.size()),
              ratio(each, gallop, measurement -> measurement.first().seconds()),
              ratio(each, gallop, Measurement::warmSeconds),
              mebibytes(each.last().peakHeapBytes()),
              mebibytes(each.peakResidentBytes())));
    }
    compareResults(query, measurements);
    gallop.map(each -> each.last().plan()).ifPresent(plan -> note(query, describe(plan)));
  }

  void addFailure(String query, Engine engine, String reason) {
    fail(query, "**" + engine + " failed**: " + reason);
  }

  boolean passed() {
    return passed;
  }

  String markdown() {
    return MarkdownTable.render(HEADER, rows) + "\n" + String.join("\n", notes) + "\n";
  }

  /** Checks every run, since a cache can spoil only the later ones. */
  private void compareResults(String query, List<Measurement> measurements) {
    Measurement reference = measurements.get(0);
    List<List<@Nullable Object>> expected = reference.first().rows();
    boolean agree = true;
    for (Measurement each : measurements) {
      Optional<Run> different =
          each.runs().stream().filter(run -> !Results.agree(expected, run.rows())).findFirst();
      if (different.isPresent()) {
        agree = false;
        fail(
            query,
            "**results differ**: %s gave %s, %s gave %s"
                .formatted(reference.engine(), expected, each.engine(), different.get().rows()));
      }
    }
    if (agree) {
      note(query, "every run gave " + expected);
    }
  }

  private void fail(String query, String text) {
    passed = false;
    note(query, text);
  }

  private void note(String query, String text) {
    notes.add("- " + query + ": " + text);
  }

  private static String describe(PlanSummary plan) {
    String join = plan.mergeJoin() ? "ran as GallopMergeJoin" : "no GallopMergeJoin in the plan";
    return plan.scans().isEmpty()
        ? join
        : plan.scans().stream()
            .map(Report::describe)
            .collect(joining(", ", join + "; pages read by each GallopScan: ", ""));
  }

  private static String describe(PlanSummary.Scan scan) {
    double percent = 100.0 * scan.pagesRead() / Math.max(1, scan.pagesTotal());
    return String.format(
        Locale.ROOT, "%d of %d (%.1f%%)", scan.pagesRead(), scan.pagesTotal(), percent);
  }

  private static String ratio(
      Measurement peer, Optional<Measurement> gallop, ToDoubleFunction<Measurement> time) {
    return gallop
        .filter(unused -> peer.engine() != Engine.GALLOP)
        .map(
            base ->
                String.format(
                    Locale.ROOT, "%.2f×", time.applyAsDouble(peer) / time.applyAsDouble(base)))
        .orElse("");
  }

  private static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.3f", seconds);
  }

  private static String mebibytes(@Nullable Long bytes) {
    return bytes == null ? "" : (bytes >> 20) + " MiB";
  }
}
