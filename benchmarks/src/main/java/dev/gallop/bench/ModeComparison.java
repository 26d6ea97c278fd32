package dev.gallop.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One query's runs with Gallop off, and in the query's own mode. They take turns in one process, so
 * that neither has a warmer JVM or a quieter machine.
 */
record ModeComparison(String query, List<Run> off, List<Run> on) {
  static final List<String> HEADER =
      List.of(
          "Query",
          "Rows",
          "off",
          "on",
          "on ÷ off",
          "Median of pairs",
          "Pairs",
          "First off",
          "First on",
          "Gallop's operators");

  static ModeComparison take(WorkerProcess worker, Job job, Budget budget)
      throws IOException, TimeoutException {
    Job offJob = job.with("spark.gallop.mode", "off");
    List<Run> off = new ArrayList<>();
    List<Run> on = new ArrayList<>();
    do {
      // Whichever goes second finds the other's garbage, so the order alternates.
      if (off.size() % 2 == 0) {
        off.add(worker.run(offJob));
        on.add(worker.run(job));
      } else {
        on.add(worker.run(job));
        off.add(worker.run(offJob));
      }
    } while (budget.allowsAnother(Engine.GALLOP, off) && budget.allowsAnother(Engine.GALLOP, on));
    return new ModeComparison(job.query(), off, on);
  }

  boolean rowsAgree() {
    return Stream.concat(off.stream(), on.stream())
        .allMatch(run -> Results.agree(off.getFirst().rows(), run.rows()));
  }

  List<String> cells() {
    PlanSummary plan = on.getLast().plan();
    return List.of(
        query,
        rowsAgree() ? Integer.toString(off.getFirst().rows().size()) : "**differ**",
        QueryReport.seconds(best(off)),
        QueryReport.seconds(best(on)),
        ratio(best(on) / best(off)),
        ratio(medianRatio()),
        Integer.toString(off.size()),
        QueryReport.seconds(off.getFirst().seconds()),
        QueryReport.seconds(on.getFirst().seconds()),
        plan == null || plan.operators().isEmpty()
            ? "none"
            : String.join(", ", plan.operators()).replaceAll("Gallop(?=[A-Z])", ""));
  }

  /** Leaves out the first pair, where there are others: its first run warms up for its second. */
  private double medianRatio() {
    double[] ratios =
        IntStream.range(Math.min(1, off.size() - 1), off.size())
            .mapToDouble(pair -> on.get(pair).seconds() / off.get(pair).seconds())
            .sorted()
            .toArray();
    return (ratios[(ratios.length - 1) / 2] + ratios[ratios.length / 2]) / 2;
  }

  private static double best(List<Run> runs) {
    return runs.stream().mapToDouble(Run::seconds).min().orElseThrow();
  }

  private static String ratio(double ratio) {
    return String.format(Locale.ROOT, "%.2f", ratio);
  }
}
