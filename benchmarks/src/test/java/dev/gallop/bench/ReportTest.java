package dev.gallop.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Report report = new Report(List.of("q"));

  @Test
  void givesRatiosToGallopAndTheShareOfPagesRead() {
    PlanSummary plan =
        new PlanSummary(List.of("GallopMergeJoin"), List.of(new PlanSummary.Scan(1, 40)));
    Run first = new Run(2, List.of(List.of("1")), null, plan);
    Run warm = new Run(0.5, List.of(List.of("1")), null, plan);
    add(Engine.GALLOP, first, warm);
    add(Engine.SPARK, run(6, "1"));
    add(Engine.POLARS, run(1, "1"));
    assertThat(report.passed()).isTrue();
    assertThat(report.markdown())
        .containsIgnoringWhitespaces("| q | 0.500 | 6.000 | 1.000 | 2.00× |", "3.00× | 12.00×")
        .contains("ran with GallopMergeJoin", "1 of 40 (2.5%)");
  }

  @Test
  void failsIfOnlyALaterRunDiffers() {
    add(Engine.SPARK, run(1, "1"));
    add(Engine.DUCKDB, run(1, "1"), run(1, "2"));
    assertThat(report.passed()).isFalse();
    assertThat(report.markdown()).contains("spark gave [[1]], duckdb gave [[2]]");
  }

  @Test
  void failsIfAnEngineFails() {
    report.addFailure("q", Engine.COMET, "no memory");
    assertThat(report.passed()).isFalse();
  }

  @Test
  void onlyPeersMayBeLeftOutOrTooSlow() {
    report.addSkipped("q", Engine.SPARK, "compares every pair");
    report.addUnfinished("q", Engine.POLARS, 40);
    assertThat(report.passed()).isTrue();
    assertThat(report.markdown()).contains("not run", "compares every pair", "over 40");
    report.addUnfinished("q", Engine.GALLOP, 40);
    assertThat(report.passed()).isFalse();
  }

  private static Run run(double seconds, String result) {
    return new Run(seconds, List.of(List.of(result)), null, null);
  }

  private void add(Engine engine, Run... runs) {
    report.add("q", new Measurement(engine, List.of(runs), null, null, null));
  }
}
