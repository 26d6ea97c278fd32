package dev.gallop.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.gallop.datasource.sql.Scala;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameAsOfJoinSuite;
import org.apache.spark.sql.DataFrameJoinSuite;
import org.apache.spark.sql.DataFrameSelfJoinSuite;
import org.apache.spark.sql.JoinSuite;
import org.apache.spark.sql.sources.BucketedReadWithoutHiveSupportSuite;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.scalatest.Suite;

/**
 * Runs Spark's suites in {@code force} mode, and holds the results against the exclusions. The
 * property {@code suites} narrows the run: it is a pattern to find in "Suite: name".
 */
final class SparkSuitesTest {
  /** A suite runs only once, so a rerun needs another. */
  private static final List<Supplier<Suite>> SUITES =
      List.of(
          DataFrameJoinSuite::new,
          DataFrameSelfJoinSuite::new,
          DataFrameAsOfJoinSuite::new,
          JoinSuite::new,
          BucketedReadWithoutHiveSupportSuite::new,
          GoldenFiles::new,
          GoldenFiles.OverParquet::new);

  private final Pattern selection = Pattern.compile(System.getProperty("suites", ""));
  private final List<Exclusion> exclusions = Exclusion.readAll();

  SparkSuitesTest() throws IOException {}

  @TestFactory
  Stream<DynamicTest> passOrAreExcluded() {
    List<String> known = new ArrayList<>();
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    Counts counts = new Counts();
    for (Supplier<Suite> maker : SUITES) {
      Suite suite = maker.get();
      List<String> names = Scala.list(suite.testNames());
      names.forEach(name -> known.add(idOf(suite, name)));
      names.removeIf(name -> !selection.matcher(idOf(suite, name)).find());
      if (!names.isEmpty()) {
        Map<String, Verdict> own = run(suite, names, maker);
        counts.add(suite.suiteName(), own.values());
        verdicts.putAll(own);
      }
    }
    System.out.print(counts);
    assertThat(verdicts.keySet()).as("tests that match %s", selection).isNotEmpty();
    return Stream.concat(
        verdicts.entrySet().stream()
            .map(test -> dynamicTest(test.getKey(), () -> report(test.getKey(), test.getValue()))),
        Stream.of(
            dynamicTest(
                "each exclusion names a test",
                () ->
                    assertThat(exclusions)
                        .filteredOn(entry -> !known.contains(entry.test()))
                        .isEmpty())));
  }

  private Map<String, Verdict> run(Suite suite, List<String> names, Supplier<Suite> maker) {
    Map<String, SuiteRun.Outcome> forced = SuiteRun.forced(suite, names);
    List<String> aboutPlans =
        names.stream()
            .filter(name ->
                exclusionsOf(idOf(suite, name)).stream()
                    .anyMatch(entry -> entry.kind() == Exclusion.Kind.PLAN))
            .toList();
    Map<String, SuiteRun.Outcome> reruns =
        aboutPlans.isEmpty() ? Map.of() : SuiteRun.comparingRows(maker.get(), aboutPlans);
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    forced.forEach((name, outcome) -> {
      String id = idOf(suite, name);
      verdicts.put(id, Verdict.of(outcome, reruns.get(name), exclusionsOf(id)));
    });
    return verdicts;
  }

  private List<Exclusion> exclusionsOf(String test) {
    return exclusions.stream().filter(entry -> entry.test().equals(test)).toList();
  }

  private static String idOf(Suite suite, String test) {
    return suite.suiteName() + ": " + test;
  }

  private static void report(String test, Verdict verdict) {
    switch (verdict.status()) {
      case PASSED -> {}
      case EXCLUDED, SKIPPED -> abort(verdict.explanation());
      case FAILED -> fail(test + "\n" + verdict.explanation());
    }
  }
}
