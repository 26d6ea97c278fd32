package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Counts and sums by strings, directly above a join. */
final class CombineTest extends SparkTest {
  private static final String FROM = " FROM l LEFT JOIN r USING (k) ";
  private static final String MEASURES =
      "count(*), count(i), count(t), sum(i), sum(k), sum(d), sum(price)";

  CombineTest() {
    table(
        "l",
        "SELECT id k, nullif(concat('s', id % 5), 's3') s, string(id) unique, 4611686018427387904 huge,"
            + " IF(id % 5 = 1 OR id % 7 = 0, NULL, int(id)) i, id / 4 d FROM range(0, 9000, 1, 1)");
    table(
        "r",
        "SELECT id k, concat('t', id % 4) t, CAST(id / 8 AS DECIMAL(8, 2)) price FROM range(0, 7000, 3, 1)");
  }

  @Test
  void shrinksBatchesByDictionaryIds() {
    for (String keys : List.of("s", "t", "t, s")) {
      Oracle.Result result =
          oracle.checkAllWays("SELECT " + keys + ", " + MEASURES + FROM + "GROUP BY " + keys);
      assertThat(result.metric("GallopCombine", "numOutputRows")).isBetween(1L, 1000L);
    }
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
        List.of("avg(i)", "sum(i + 1)", "sum(i) FILTER (WHERE d > 9)", "count(i, t)")) {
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
