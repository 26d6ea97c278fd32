package dev.gallop.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasurementTest {
  @ParameterizedTest
  @CsvSource({"0.1, 25", "2, 9", "16, 3", "21, 1"})
  void slowerQueriesGetFewerRuns(double seconds, int expectedRuns) {
    List<Run> runs = new ArrayList<>();
    do {
      runs.add(new Run(seconds, List.of(), null, null));
    } while (Measurement.needsAnotherRun(runs));
    assertThat(runs).hasSize(expectedRuns);
  }
}
