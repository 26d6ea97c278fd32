package dev.gallop.bench;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One query's lines of the {@link Report}. */
final class QueryReport {
  static final List<String> DETAILS_HEADER =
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

  private static final int RESULT_WIDTH = 100;

  private final String name;
  private final Map<Engine, Measurement> measurements = new EnumMap<>(Engine.class);
  private final Map<Engine, String> warmCells = new EnumMap<>(Engine.class);
  private final List<String> gaps = new ArrayList<>();
  private boolean failed;

  QueryReport(String name) {
    this.name = name;
  }

  void add(Measurement measurement) {
    measurements.put(measurement.engine(), measurement);
    warmCells.put(measurement.engine(), seconds(measurement.warmSeconds()));
  }

  /** Records what stands in place of an engine's time, and why. */
  void addGap(Engine engine, String cell, String note) {
    warmCells.put(engine, cell);
    gaps.add(note);
  }

  void addFailure(Engine engine, String reason) {
    failed = true;
    addGap(engine, "failed", "**" + engine + " failed**: " + reason);
  }

  boolean passed() {
    return !failed && differences().isEmpty();
  }

  List<String> summary(Set<Engine> engines) {
    List<String> cells = new ArrayList<>(List.of(name));
    engines.forEach(engine -> cells.add(warmCells.getOrDefault(engine, "")));
    cells.add(
        measurements.values().stream()
            .filter(each -> each.engine() != Engine.GALLOP)
            .min(comparingDouble(Measurement::warmSeconds))
            .map(fastest -> ratio(fastest, Measurement::warmSeconds))
            .orElse(""));
    return cells;
  }

  List<List<String>> details() {
    return measurements.values().stream().map(this::details).toList();
  }

  private List<String> details(Measurement measurement) {
    List<Run> runs = measurement.runs();
    return List.of(
        name,
        measurement.engine().toString(),
        seconds(measurement.first().seconds()),
        runs.size() < 3 ? "" : seconds(runs.get(2).seconds()),
        seconds(measurement.warmSeconds()),
        Integer.toString(runs.size()),
        ratio(measurement, each -> each.first().seconds()),
        ratio(measurement, Measurement::warmSeconds),
        mebibytes(measurement.peakHeapBytes()),
        mebibytes(measurement.peakResidentBytes()));
  }

  List<String> notes() {
    List<String> notes = differences();
    if (notes.isEmpty() && !measurements.isEmpty()) {
      String result = reference().first().rows().toString();
      notes.add("every run gave " + StringUtils.abbreviate(result, RESULT_WIDTH));
    }
    for (Measurement each : measurements.values()) {
      PlanSummary plan = each.last().plan();
      if (plan != null) {
        notes.add(plan.describe());
      }
      if (each.writtenBytes() != null) {
        notes.add(
            String.format(Locale.ROOT, "%s wrote %,d bytes", each.engine(), each.writtenBytes()));
      }
    }
    notes.addAll(gaps);
    return notes;
  }

  /** Checks every run, since a cache can spoil only the later ones. */
  private List<String> differences() {
    List<String> differences = new ArrayList<>();
    for (Measurement each : measurements.values()) {
      List<List<@Nullable Object>> expected = reference().first().rows();
      each.runs().stream()
          .filter(run -> !Results.agree(expected, run.rows()))
          .findFirst()
          .ifPresent(run ->
              differences.add(
                  "**results differ**: %s gave %s, %s gave %s"
                      .formatted(reference().engine(), expected, each.engine(), run.rows())));
    }
    return differences;
  }

  private Measurement reference() {
    return measurements.values().iterator().next();
  }

  private String ratio(Measurement peer, ToDoubleFunction<Measurement> time) {
    Measurement gallop = measurements.get(Engine.GALLOP);
    return gallop == null || peer.engine() == Engine.GALLOP
        ? ""
        : String.format(
            Locale.ROOT, "%.2f×", time.applyAsDouble(peer) / time.applyAsDouble(gallop));
  }

  static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.3f", seconds);
  }

  private static String mebibytes(@Nullable Long bytes) {
    return bytes == null ? "" : (bytes >> 20) + " MiB";
  }
}
