package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;

/** Checks range joins against Spark's nested loop, and that the expected operator ran them. */
abstract class RangeTest extends SparkTest {
  static final String RANGE_JOIN = "GallopRangeJoin";
  static final String IE_JOIN = "GallopIEJoin";
  static final String WHOLE_STAGE = "spark.sql.codegen.wholeStage";
  static final String BROADCAST_LIMIT = "spark.sql.autoBroadcastJoinThreshold";
  static final Map<String, String> NO_BROADCAST = Map.of(BROADCAST_LIMIT, "-1");

  static final List<String> JOINS =
      List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "EXISTS");

  RangeTest() {
    // Compiling whole stages would take most of the time.
    spark.conf().set(WHOLE_STAGE, false);
  }

  /** Joins the views {@code l} and {@code r}, which both have an {@code id}. */
  static String query(String join, String condition) {
    return switch (join) {
      case "EXISTS" ->
          "SELECT id FROM l WHERE id % 7 = 0 OR EXISTS (SELECT 1 FROM r WHERE " + condition + ")";
      case "SEMI", "ANTI" -> "SELECT l.id FROM l " + join + " JOIN r ON " + condition;
      default -> "SELECT l.id, r.id FROM l " + join + " JOIN r ON " + condition;
    };
  }

  /** A view over rows that are computed once, in two partitions. */
  void rows(String name, String query) {
    spark.sql(query).localCheckpoint().createOrReplaceTempView(name);
  }

  Oracle.Result check(String sql, String operator, String strategy) {
    return check(sql, operator, strategy, List.of(Map.of()));
  }

  /** Checks in {@code force} mode under each of some settings, and returns the last result. */
  Oracle.Result check(
      String sql, String operator, String strategy, List<Map<String, String>> ways) {
    return oracle.check(sql, ways, result -> assertRan(result, operator, strategy));
  }

  static void assertRan(Oracle.Result result, String operator, String strategy) {
    assertThat(result.nodes(operator)).as("%s%n%s", result.decisions(), result.plan()).isNotEmpty();
    assertThat(result.decisions().toString()).contains(strategy);
  }
}
