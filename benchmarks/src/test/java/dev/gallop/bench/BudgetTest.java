package dev.gallop.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
  @ParameterizedTest
  @CsvSource({
    "SPARK, 15, 0.1, 25",
    "SPARK, 15, 2, 9",
    "SPARK, 15, 16, 2",
    "SPARK, 15, 21, 1",
    "GALLOP, 3, 2, 3",
    "GALLOP, 0, 2, 1",
    "DUCKDB, 15, 2, 8",
    "POLARS, 15, 16, 1"
  })
  void slowerQueriesGetFewerRuns(Engine engine, double budget, double seconds, int expectedRuns) {
    List<Run> runs = new ArrayList<>();
    do {
      runs.add(new Run(seconds, List.of(), null, null));
    } while (new Budget(budget).allowsAnother(engine, runs));
    assertThat(runs).hasSize(expectedRuns);
  }
}
