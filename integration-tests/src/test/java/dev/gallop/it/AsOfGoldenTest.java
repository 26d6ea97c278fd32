package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gallop.datasource.sql.Scala;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.HiveResult;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code join-asof} golden files of Spark 4.3's tests jar, which the build unpacks. */
class AsOfGoldenTest extends AsOfTest {
  private static final Path RESULTS =
      Path.of(System.getProperty("gallop.sparkGolden", ""), "sql-tests", "results");
  private static final Pattern CASE =
      Pattern.compile(
          "-- !query\n(.*?)\n-- !query schema\n(.*?)\n-- !query output\n(.*?)(?=\n\n\n-- !query\n|\\z)",
          Pattern.DOTALL);

  /** Other syntax that Spark 4.1 lacks. */
  private static final Pattern NEWER = Pattern.compile("\\b(QUALIFY|CURSOR)\\b");

  // The tenth file checks that Spark refuses the syntax by default.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "containers",
        "context",
        "corners",
        "crossfeature",
        "datatypes",
        "errors",
        "expressions",
        "grammar",
        "semantics"
      })
  void givesSparksResults(String name) throws IOException {
    Path file = RESULTS.resolve("join-asof-" + name + ".sql.out");
    assumeTrue(Files.exists(file), "Maven has not unpacked " + file);
    // Results are printed in the time zone of the active session.
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    spark.conf().set("spark.sql.timeType.enabled", true);
    // The queries are many and tiny, and this is about their meaning.
    spark.conf().set(Oracle.ADAPTIVE, false);
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    spark.conf().set("spark.sql.leafNodeDefaultParallelism", 1);
    spark.sql("CREATE DATABASE asof_" + name);
    spark.sql("USE asof_" + name);
    List<String> failures = new ArrayList<>();
    int cases = 0;
    for (Matcher next = CASE.matcher(Files.readString(file)); next.find(); cases++) {
      String sql = next.group(1);
      boolean fails = next.group(3).startsWith("org.apache.spark.");
      String expected = fails ? "an error" : sorted(next.group(3).stripTrailing().lines());
      if (!NEWER.matcher(sql).find()) {
        String actual = outputOf(sql);
        if (fails ? !actual.startsWith(expected) : !actual.equals(expected)) {
          failures.add(sql + "\ngave " + actual + "\nfor " + expected);
        }
      }
    }
    assertThat(cases).isPositive();
    assertThat(failures).isEmpty();
  }

  @AfterEach
  void leaveSession() {
    SparkSession.clearActiveSession();
  }

  private String outputOf(String sql) {
    try {
      SparkPlan plan = spark.sql(sql).queryExecution().executedPlan();
      return sorted(
          String.join("\n", Scala.<String>list(HiveResult.hiveResultString(plan)))
              .stripTrailing()
              .lines());
    } catch (Exception e) {
      return (e instanceof AnalysisException ? "an error: " : "a failure: ") + e.getMessage();
    }
  }

  private static String sorted(Stream<String> lines) {
    return lines.sorted().collect(Collectors.joining("\n"));
  }
}
