package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Aggregates directly above a join or a scan, and the arithmetic below them. */
final class CombineTest extends SparkTest {
  private static final String FROM = " FROM l LEFT JOIN r USING (k) ";
  private static final String MEASURES =
      "count(*), count(i), count(t), sum(i), sum(k), sum(d), sum(price), sum(cost), avg(i), avg(k), avg(price),"
          + " min(i), max(k), min(odd), max(odd), max(f), sum(f), min(price), sum(i * k - 3), sum(d * i + d), count_if(s = 's1')";

  private static final List<Map<String, String>> WAYS =
      List.of(
          Map.of(Oracle.BATCH_SIZE, "1", Oracle.ADAPTIVE, "false"),
          Map.of(Oracle.BATCH_SIZE, "50"),
          Map.of());

  CombineTest() {
    spark.conf().set("spark.sql.ansi.enabled", true);
    table(
        "l",
        "SELECT id k, nullif(concat('s', id % 5), 's3') s, string(id) unique, 4611686018427387904 huge,"
            + " IF(id % 5 = 1 OR id % 7 = 0, NULL, int(id)) i, id / 4 d,"
            + " array(-0D, double('NaN'), -1D, NULL)[id % 4] odd, float(id % 9) f, CAST(999999999999999999 - id AS DECIMAL(18, 0)) cost FROM range(0, 9000, 1, 1)");
    table(
        "r",
        "SELECT id k, concat('t', id % 4) t, CAST(id / 8 AS DECIMAL(8, 2)) price FROM range(0, 7000, 3, 1)");
  }

  @Test
  @Tag("port")
  void shrinksBatchesByDictionaryIds() {
    for (String keys : List.of("s", "t", "t, s", "length(s), t")) {
      Oracle.Result result =
          oracle.check("SELECT " + keys + ", " + MEASURES + FROM + "GROUP BY " + keys, WAYS);
      assertThat(result.metric("GallopCombine", "numOutputRows")).isBetween(1L, 1000L);
    }
  }

  @Test
  void addsUpWholeBatchesWithNoKey() {
    assertThat(
            oracle
                .check("SELECT " + MEASURES + FROM, WAYS)
                .metric("GallopCombine", "numOutputRows"))
        .isBetween(1L, 9L);
    assertThat(
            oracle
                .check("SELECT " + MEASURES + FROM + "WHERE unique = 'none'")
                .nodes("GallopCombine"))
        .hasSize(1);
  }

  @Test
  void finishesGroupsThatComeInOrder() {
    table(
        "runs",
        "SELECT nullif(id DIV 7, 0) g, concat('u', id DIV 30) u, * FROM (SELECT k id, * FROM l) ORDER BY g, u");
    table(
        "dims",
        "SELECT id DIV 2 g, concat('t', id % 4) t, CAST(id / 8 AS DECIMAL(8, 2)) price FROM range(0, 2000, 1, 1)");
    for (String query :
        List.of(
            "SELECT g + 1, " + MEASURES + " FROM runs LEFT JOIN dims USING (g) GROUP BY g",
            "SELECT DISTINCT g FROM runs JOIN dims USING (g)",
            "SELECT u, g, sum(a.i) FROM runs a SEMI JOIN runs b USING (g, u) GROUP BY u, g",
            "SELECT * FROM dims JOIN (SELECT g, sum(cost) c FROM runs GROUP BY g HAVING count(i) > 4) USING (g)")) {
      assertThat(oracle.check(query, WAYS, Oracle.Result::assertMerged).names())
          .as(query)
          .contains("GallopCombine")
          .doesNotContain("HashAggregate", "Exchange");
    }
    String overflows = "SELECT g, sum(huge) FROM runs JOIN dims USING (g) GROUP BY g";
    assertThatThrownBy(() -> oracle.run(overflows, "force"))
        .hasStackTraceContaining("ARITHMETIC_OVERFLOW");
    spark.conf().set("spark.sql.ansi.enabled", false);
    oracle.check(overflows);
  }

  @Test
  void arithmeticThatOverflowsFollowsSparksRules() {
    String query = "SELECT sum(i * 1000000), sum(k * huge)" + FROM;
    assertThatThrownBy(() -> oracle.run(query, "force"))
        .hasStackTraceContaining("ARITHMETIC_OVERFLOW");
    oracle.check("SELECT count(try_multiply(i, 1000000)), count(try_add(k, huge))" + FROM);
    spark.conf().set("spark.sql.ansi.enabled", false);
    assertThat(oracle.check(query).nodes("GallopCombine")).hasSize(1);
  }

  @Test
  void comparesColumnsAsSparkDoes() {
    for (String operator : List.of("<", "<=", "=", ">=", ">")) {
      oracle.check("SELECT k" + FROM + "WHERE odd " + operator + " d");
    }
  }

  @Test
  void takesTheScansOfItsOwnSource() {
    spark
        .read()
        .format("gallop")
        .load(spark.table("l").inputFiles())
        .createOrReplaceTempView("own");
    assertThat(oracle.checkRows("SELECT s, avg(d), max(i) FROM own GROUP BY s", "auto").names())
        .contains("GallopCombine");
  }

  @Test
  void passesOtherBatchesThrough() {
    Oracle.Result result = oracle.check("SELECT unique, " + MEASURES + FROM + "GROUP BY unique");
    assertThat(result.metric("GallopCombine", "numOutputRows")).isEqualTo(9000);
    String byJoinKey = "SELECT s, count(*), sum(a.i) FROM l a SEMI JOIN l b USING (s) GROUP BY s";
    assertThat(
            oracle
                .check(byJoinKey, Oracle.allWays(), Oracle.Result::assertMerged)
                .nodes("GallopCombine"))
        .hasSize(1);
  }

  @Test
  void overflowIsLeftToSpark() {
    String query = "SELECT s, sum(huge)" + FROM + "GROUP BY s";
    assertThatThrownBy(() -> oracle.run(query, "force"))
        .hasStackTraceContaining("ARITHMETIC_OVERFLOW");
    oracle.check("SELECT s, try_sum(huge), try_sum(i)" + FROM + "GROUP BY s");
    spark.conf().set("spark.sql.ansi.enabled", false);
    assertThat(oracle.check(query).nodes("GallopCombine")).hasSize(1);
  }

  @Test
  void otherAggregatesAreUntouched() {
    for (String call :
        List.of("max(t)", "sum(i % 3)", "sum(i) FILTER (WHERE d > 9)", "count(i, t)")) {
      assertThat(oracle.check("SELECT s, " + call + FROM + "GROUP BY s").nodes("GallopCombine"))
          .isEmpty();
    }
    oracle.check("SELECT s, count(DISTINCT t), sum(i)" + FROM + "GROUP BY s");
  }

  @Test
  void differentMeasuresShareNoExchange() {
    oracle.check(
        "SELECT s, sum(i)"
            + FROM
            + "WHERE k + i > 0 GROUP BY s UNION ALL SELECT s, count(i)"
            + FROM
            + "WHERE k + i > 0 GROUP BY s",
        List.of(Map.of(Oracle.ADAPTIVE, "false"), Map.of()));
  }
}
