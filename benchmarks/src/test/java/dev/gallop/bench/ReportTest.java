package dev.gallop.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Report report = new Report();

  @Test
  void givesRatiosToGallopAndTheShareOfPagesRead() {
    PlanSummary plan = new PlanSummary(true, List.of(new PlanSummary.Scan(1, 40)));
    Run first = new Run(2, List.of(List.of("1")), null, plan);
    Run warm = new Run(0.5, List.of(List.of("1")), null, plan);
    report.add(
        "q",
        List.of(measurement(Engine.GALLOP, first, warm), measurement(Engine.SPARK, run(6, "1"))));
    assertThat(report.passed()).isTrue();
    assertThat(report.markdown())
        .contains("3.00×", "12.00×", "ran as GallopMergeJoin", "1 of 40 (2.5%)");
  }

  @Test
  void failsIfOnlyALaterRunDiffers() {
    report.add(
        "q",
        List.of(
            measurement(Engine.SPARK, run(1, "1")),
            measurement(Engine.DUCKDB, run(1, "1"), run(1, "2"))));
    assertThat(report.passed()).isFalse();
    assertThat(report.markdown()).contains("spark gave [[1]], duckdb gave [[2]]");
  }

  @Test
  void failsIfAnEngineFails() {
    report.addFailure("q", Engine.COMET, "no memory");
    assertThat(report.passed()).isFalse();
  }

  private static Run run(double seconds, String result) {
    return new Run(seconds, List.of(List.of(result)), null, null);
  }

  private static Measurement measurement(Engine engine, Run... runs) {
    return new Measurement(engine, List.of(runs), null);
  }
}
