package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.decision.Decisions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.jspecify.annotations.Nullable;

/** Runs a query on stock Spark and on Gallop, and checks the rows, the plan and for leaks. */
final class Oracle {
  static final String MODE = "spark.gallop.mode";
  static final String BATCH_SIZE = "spark.gallop.batchSize";
  static final String TASK_MEMORY = "spark.gallop.taskMemory";
  static final String ADAPTIVE = "spark.sql.adaptive.enabled";

  /** A query's rows as sorted text, and its final plan. */
  record Result(List<String> rows, SparkPlan plan) {
    List<SparkPlan> nodes(String name) {
      return Decisions.nodes(plan).stream().filter(node -> node.nodeName().equals(name)).toList();
    }

    long metric(String node, String name) {
      return nodes(node).stream().mapToLong(found -> found.longMetric(name).value()).sum();
    }

    List<Decision> decisions() {
      return Decisions.in(plan);
    }

    /** Every equi-join is Gallop's. */
    void assertMerged() {
      assertThat(nodes("GallopMergeJoin")).as("%s%n%s", decisions(), plan).isNotEmpty();
      assertThat(names())
          .as("%s%n%s", decisions(), plan)
          .doesNotContain("SortMergeJoin", "BroadcastHashJoin");
    }

    void assertJoinedInPlace() {
      assertThat(belowJoin())
          .as("%s%n%s", decisions(), plan)
          .contains("GallopScan")
          .doesNotContain("Exchange", "GallopExchange", "ReusedExchange", "Sort", "GallopSort");
    }

    /** The bytes that all of Gallop's operators spilled. */
    long spilled() {
      return names().stream()
          .distinct()
          .filter(name -> name.startsWith("Gallop") && !name.equals("GallopCombine"))
          .mapToLong(name -> metric(name, "spillSize"))
          .sum();
    }

    List<String> names() {
      return Decisions.nodes(plan).stream().map(SparkPlan::nodeName).toList();
    }

    /** The names of the nodes below the topmost merge join. */
    List<String> belowJoin() {
      assertThat(nodes("GallopMergeJoin")).as("%s%n%s", decisions(), plan).isNotEmpty();
      List<String> names = new ArrayList<>();
      addNames(nodes("GallopMergeJoin").get(0), names);
      return names;
    }

    /** Leaves out subqueries. */
    private static void addNames(SparkPlan node, List<String> names) {
      names.add(node.nodeName());
      if (node instanceof QueryStageExec stage) {
        addNames(stage.plan(), names);
      }
      Scala.<SparkPlan>list(node.children()).forEach(child -> addNames(child, names));
    }
  }

  private final SparkSession spark;

  Oracle(SparkSession spark) {
    this.spark = spark;
  }

  /** Checks in {@code force} mode, under the session's settings. */
  Result check(String sql) {
    return check(sql, List.of(Map.of()));
  }

  /** Checks with and without adaptive execution, at tiny batch sizes and the default one. */
  Result checkAllWays(String sql) {
    return check(sql, allWays());
  }

  static List<Map<String, String>> allWays() {
    List<Map<String, String>> ways = new ArrayList<>();
    for (String batchSize : List.of("1", "2", "4", "4096")) {
      for (String adaptive : List.of("false", "true")) {
        ways.add(Map.of(BATCH_SIZE, batchSize, ADAPTIVE, adaptive));
      }
    }
    return ways;
  }

  /** Checks in {@code force} mode under each of some settings, and returns the last result. */
  Result check(String sql, List<Map<String, String>> ways) {
    return check(sql, ways, Result::assertJoinedInPlace);
  }

  /** The same, for any plan that passes an assertion. */
  Result check(String sql, List<Map<String, String>> ways, Consumer<Result> planCheck) {
    List<String> expected = run(sql, "off").rows;
    Result last = null;
    for (Map<String, String> settings : ways) {
      last = with(settings, () -> run(sql, "force"));
      planCheck.accept(last);
      assertSameRows(last.rows, expected, sql + " with " + settings);
    }
    return last;
  }

  /** Checks that {@code auto} takes the join. */
  Result checkAuto(String sql) {
    Result result = checkRows(sql, "auto");
    result.assertJoinedInPlace();
    return result;
  }

  /** Checks that Spark runs the join, and that the decision gives a reason. */
  Result checkDeclined(String sql, String mode, String reason) {
    Result result = checkRows(sql, mode);
    assertThat(result.nodes("GallopMergeJoin")).as(sql).isEmpty();
    assertThat(result.decisions().toString()).contains("left to Spark").contains(reason);
    return result;
  }

  /** Checks that {@code force} shuffles a side. */
  Result checkShuffled(String sql) {
    return check(
        sql,
        List.of(Map.of()),
        result -> assertThat(result.belowJoin()).contains("GallopExchange"));
  }

  Result run(String sql, String mode) {
    try {
      return with(
          Map.of(MODE, mode),
          () -> {
            Dataset<Row> query = spark.sql(sql);
            List<String> rows = query.collectAsList().stream().map(Oracle::text).sorted().toList();
            return new Result(rows, query.queryExecution().executedPlan());
          });
    } finally {
      assertNoLeaks();
    }
  }

  <T> T with(Map<String, String> settings, Supplier<T> action) {
    Map<String, String> before = Scala.javaMap(spark.conf().getAll());
    settings.forEach(spark.conf()::set);
    try {
      return action.get();
    } finally {
      for (String key : settings.keySet()) {
        if (before.containsKey(key)) {
          spark.conf().set(key, before.get(key));
        } else {
          spark.conf().unset(key);
        }
      }
    }
  }

  Result checkRows(String sql, String mode) {
    List<String> expected = run(sql, "off").rows;
    Result result = run(sql, mode);
    assertSameRows(result.rows, expected, sql);
    return result;
  }

  /** Shows where the rows first differ, since a full listing can be huge. */
  private static void assertSameRows(List<String> actual, List<String> expected, String query) {
    int same = 0;
    while (same < Math.min(actual.size(), expected.size())
        && actual.get(same).equals(expected.get(same))) {
      same++;
    }
    assertThat(actual.subList(same, Math.min(actual.size(), same + 5)))
        .as("%s: %d rows for %d, from row %d", query, actual.size(), expected.size(), same)
        .isEqualTo(expected.subList(same, Math.min(expected.size(), same + 5)));
  }

  /** Leaked task memory fails the task itself. The tasks of a failed job take a moment to end. */
  private void assertNoLeaks() {
    for (int tries = 0; tries < 200 && !leaks().isEmpty(); tries++) {
      LockSupport.parkNanos(50_000_000);
    }
    assertThat(leaks()).as("spill files and open Parquet files").isEmpty();
  }

  private static List<String> leaks() {
    List<String> leaks = new ArrayList<>();
    for (File file :
        Scala.<File>list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles())) {
      if (file.getName().startsWith("temp_local")) {
        leaks.add(file.toString());
      }
    }
    // Only Linux lists a process's open files here.
    File[] descriptors = new File("/proc/self/fd").listFiles();
    for (File descriptor : descriptors == null ? new File[0] : descriptors) {
      String target = linkTarget(descriptor.toPath());
      if (target.endsWith(".parquet") || target.endsWith(".parquet.crc")) {
        leaks.add(target);
      }
    }
    return leaks;
  }

  private static String linkTarget(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size())
          .mapToObj(column -> text(row.get(column)))
          .collect(Collectors.joining(",", "(", ")"));
    } else if (value instanceof scala.collection.Iterable<?> items) {
      return Scala.<Object>list(items).stream().map(Oracle::text).toList().toString();
    } else if (value instanceof scala.Tuple2<?, ?> entry) {
      return text(entry._1()) + "=" + text(entry._2());
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }
}
