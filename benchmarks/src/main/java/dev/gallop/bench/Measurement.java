package dev.gallop.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs of one query on one engine, all in one fresh process. */
record Measurement(Engine engine, List<Run> runs, @Nullable Long peakResidentBytes) {
  private static final int MIN_RUNS = 3;
  private static final int MAX_RUNS = 25;
  private static final double BUDGET_SECONDS = 15;

  /** Beside a run this long, warming up is too small a part to be worth the wait. */
  private static final double SINGLE_RUN_SECONDS = 20;

  static Measurement take(ProcessBuilder command, Job job) throws IOException {
    try (WorkerProcess worker = new WorkerProcess(command, job)) {
      List<Run> runs = new ArrayList<>();
      do {
        runs.add(worker.run());
      } while (needsAnotherRun(runs));
      return new Measurement(job.engine(), runs, worker.peakResidentBytes());
    }
  }

  static boolean needsAnotherRun(List<Run> runs) {
    if (runs.get(0).seconds() > SINGLE_RUN_SECONDS) {
      return false;
    }
    // The first run is mostly the JVM loading classes, and is reported by itself.
    double spent = runs.stream().skip(1).mapToDouble(Run::seconds).sum();
    return runs.size() < MIN_RUNS || (runs.size() < MAX_RUNS && spent < BUDGET_SECONDS);
  }

  Run first() {
    return runs.get(0);
  }

  Run last() {
    return runs.get(runs.size() - 1);
  }

  double warmSeconds() {
    return runs.stream().mapToDouble(Run::seconds).min().orElseThrow();
  }
}
