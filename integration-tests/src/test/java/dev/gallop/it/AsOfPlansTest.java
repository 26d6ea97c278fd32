package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gallop.asof.AsOf;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.CollectMetricsExec$;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What each plan reads and promises, and the inputs that broke other engines' as-of joins. */
class AsOfPlansTest extends AsOfTest {
  private static final String KEYED =
      "SELECT l.t, r.t FROM l LEFT ASOF JOIN r MATCH_CONDITION (l.t >= r.t) ON l.k = r.k";

  @Test
  void knownFaults() {
    table(
        "t",
        "SELECT * FROM VALUES ('x', 20, 0), (NULL, 9, 0), ('a', 9, 0), ('f', 12, 0), ('f', 25, 0), ('o', 3, 50) t(s, t, qty)");
    table(
        "q",
        "SELECT * FROM VALUES (NULL, 4, 7), ('a', 2, 5), ('a', 6, NULL), ('f', 10, 0), ('f', 20, 0), ('o', 1, 100), ('o', 2, 1),"
            + " ('x', 30, 3), ('x', 10, 1), ('x', 15, 2) t(s, t, p)");
    String join =
        "SELECT t.t, q.t, p FROM t LEFT ASOF JOIN q MATCH_CONDITION (t.t >= q.t) ON t.s <=> q.s ";
    for (Map<String, String> settings :
        List.of(
            Map.of(Oracle.BATCH_SIZE, "1", Oracle.ADAPTIVE, "false"),
            Map.of(Oracle.BATCH_SIZE, "2"),
            Map.of(Oracle.BATCH_SIZE, "4", Oracle.ADAPTIVE, "false"),
            Map.<String, String>of())) {
      Function<String, List<String>> rows =
          sql -> oracle.with(settings, () -> run(sql, "in place").rows());
      assertThat(rows.apply(join))
          .containsExactly(
              "(12,10,0)", "(20,15,2)", "(25,20,0)", "(3,2,1)", "(9,4,7)", "(9,6,null)");
      assertThat(rows.apply(join + "WHERE q.t < 15 AND t.s = 'f'")).containsExactly("(12,10,0)");
      assertThat(rows.apply(join + "AND p >= qty WHERE qty = 50")).containsExactly("(3,1,100)");
    }
  }

  @Test
  @Tag("port")
  void aMatchFarBeforeATasksRangeCostsNoRescan() {
    table(
        "l", pagesOf(100), "SELECT id * 10 t, IF(id % 2 = 0, 'rare', 'absent') k FROM range(2000)");
    table("r", pagesOf(100), "SELECT id t, IF(id = 0, 'rare', 'common') k FROM range(20000)");
    spark.conf().set("spark.sql.files.maxPartitionBytes", "20k");
    Oracle.Result result =
        check(KEYED, "swept in place", "SELECT t, IF(k = 'rare', 0L, NULL) FROM l");
    assertThat(result.plan().toString())
        .doesNotContain("Exchange")
        .containsPattern("tasks: \\d\\d");
    assertThat(result.metric("GallopScan", "pagesRead"))
        .isLessThan(2 * result.metric("GallopScan", "pagesTotal"));

    // Grouping by the left time needs no shuffle.
    String grouped =
        "SELECT l.t, count(r.t) FROM l LEFT ASOF JOIN r MATCH_CONDITION (l.t >= r.t) ON l.k = r.k GROUP BY l.t";
    assertThat(check(grouped, "swept", "SELECT t, IF(k = 'rare', 1L, 0L) FROM l").plan().toString())
        .doesNotContain("Exchange");
    assertThat(rows(KEYED + " LIMIT 3")).hasSize(3);
  }

  @Test
  void aSparseLeftSideSkipsPages() {
    table("l", "SELECT 0L k, id * 5000 + 1 t FROM range(4)");
    table("r", pagesOf(100), "SELECT 0L k, id * 2 t FROM range(10000)");
    Oracle.Result result = check(KEYED, "merged in place", "SELECT t, t - 1 FROM l");
    assertThat(result.metric("GallopScan", "pagesRead"))
        .isLessThan(result.metric("GallopScan", "pagesTotal") / 5);
  }

  @Test
  void tooManyKeysOrAnotherComparisonMeanAShuffle() {
    table("l", "SELECT id t, xxhash64(id) k FROM range(0, 1100000, 1000)");
    table("r", "SELECT id t, xxhash64(id) k FROM range(1100000)");
    spark.conf().set(BROADCAST, -1);
    check(KEYED, "too many keys", "SELECT t, t FROM l");
    assertThat(
            spark
                .sql(KEYED + " AND l.t % 7 = r.t % 5 + l.k")
                .queryExecution()
                .executedPlan()
                .toString())
        .contains("compares more than keys");
    spark.conf().unset(BROADCAST);
    assertThat(
            check(KEYED, "left side is broadcast", "SELECT t, t FROM l")
                .metric("GallopExchange", "numOutputRows"))
        .isEqualTo(2200);
  }

  @Test
  void rightRowsOfKeysThatTheLeftLacksAreNotSorted() {
    String key = "IF(id % 500 = 0, NULL, string(id % 2000)) k";
    spark.sql("CREATE TEMP VIEW l AS SELECT id + 2000 t, " + key + " FROM range(0, 2000, 10)");
    spark.sql("CREATE TEMP VIEW r AS SELECT id t, " + key + " FROM range(6000)");
    spark.conf().set(BROADCAST, -1);
    spark.conf().set(Oracle.BATCH_SIZE, 16);
    String sql = KEYED.replace("l.k = r.k", "l.k <=> r.k").replace(">=", ">");
    String reference =
        "SELECT l.t, max(r.t) FROM l LEFT JOIN r ON l.k <=> r.k AND l.t > r.t GROUP BY l.t";
    for (String memory : List.of("1g", "0")) {
      spark.conf().set(Oracle.TASK_MEMORY, memory);
      assertThat(check(sql, "shuffled by key", reference).metric("GallopSort", "rowsSorted"))
          .isBetween(800L, 1500L);
    }
  }

  @Test
  void oneDominantKeyOrNoneStillUsesEveryCore() {
    spark.sql("CREATE TEMP VIEW l AS SELECT id * 3 t, IF(id % 20 = 0, id, 0) k FROM range(2000)");
    spark.sql("CREATE TEMP VIEW r AS SELECT id * 50 t, 0L k FROM range(100)");
    spark.conf().set(BROADCAST, -1);
    spark.conf().set(Oracle.BATCH_SIZE, 4);
    check(KEYED, "shuffled by key", "SELECT t, IF(k = 0, least(4950, t DIV 50 * 50), NULL) FROM l");
    for (String sql : List.of(KEYED, KEYED.replace("l.k = r.k", "true"))) {
      List<Row> tasks =
          spark.sql(sql).groupBy(functions.spark_partition_id()).count().collectAsList();
      assertThat(tasks).hasSizeGreaterThan(1).allMatch(task -> task.getLong(1) < 1300);
    }
  }

  @Test
  void filtersAndPruningReachTheScans() {
    table("l", "SELECT id t, id % 3 k, id unused FROM range(100)");
    partitionedTable("r", "k", "SELECT id t, CAST(id % 3 AS INT) k, id unused FROM range(100)");
    spark.sql("CREATE OR REPLACE TEMP VIEW left_side AS SELECT t, CAST(k AS INT) k, unused FROM l");
    Oracle.Result result =
        check(
            KEYED
                    .replace("FROM l", "FROM left_side l")
                    .replace("ON l.k = r.k", "ON l.k = r.k AND r.t > 50")
                + " WHERE l.t < 70",
            "",
            "SELECT t, IF(t > 50, t, NULL) FROM l WHERE t < 70");
    assertThat(result.nodes("GallopScan").toString())
        .contains("< 70", "> 50")
        .doesNotContain("unused");
    table("few", "SELECT 9L t, 0 k");
    assertThat(
            run(KEYED.replace("FROM l", "FROM few l") + " WHERE l.k = 0", "")
                .metric("GallopScan", "numFiles"))
        .isEqualTo(2);
  }

  @Test
  void boundsOnTheDistanceAreRecognised() {
    spark.sql(
        "CREATE TEMP VIEW l AS SELECT id t, timestamp_seconds(id) ts, date_from_unix_date(int(id)) d FROM range(9)");
    Map<String, String> bounds = new LinkedHashMap<>();
    bounds.put("a.t - b.t <= 5", "t");
    bounds.put("b.t BETWEEN a.t - 5 AND a.t", "t");
    bounds.put("a.t - b.t BETWEEN 0 AND 5", "t");
    bounds.put("b.t + 5 > a.t AND a.t > 3", "t");
    bounds.put("b.ts >= a.ts - INTERVAL 1 MONTH", "ts");
    bounds.put("b.ts + INTERVAL 5 MINUTES >= a.ts", "ts");
    bounds.put("unix_timestamp(a.ts) - unix_timestamp(b.ts) < 5", "ts");
    bounds.put("datediff(a.d, b.d) <= 5", "d");
    bounds.put("a.d - b.d <= INTERVAL 5 DAYS", "d");
    bounds.forEach((bound, time) ->
        assertThat(plan(time, bound)).contains(", within ").doesNotContain(", where "));
    for (String other : List.of("a.t - b.t >= 5", "b.t % 4 > a.t", "abs(a.t - 3 - b.t) < 2")) {
      assertThat(plan("t", other)).contains(", where ").doesNotContain(", within ");
    }
  }

  private String plan(String time, String on) {
    String sql =
        "SELECT a.t FROM l a LEFT ASOF JOIN l b MATCH_CONDITION (a.%s >= b.%s) ON %s"
            .formatted(time, time, on);
    return spark.sql(sql).queryExecution().executedPlan().toString();
  }

  /** Spark subtracts timestamps by the local clock, so a farther row can seem the nearer one. */
  @Test
  void aToleranceAcrossAChangeOfTheClock() {
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    spark.sql(
        "CREATE TEMP VIEW l AS SELECT timestamp_seconds(1699171200 + id * 300) t FROM range(36)");
    spark.sql(
        "CREATE TEMP VIEW r AS SELECT timestamp_seconds(1699171200 + id * 2100) t FROM range(5)");
    String near = "l.t - r.t <= INTERVAL 4 MINUTES";
    Oracle.Result result =
        check(
            "SELECT unix_seconds(l.t), unix_seconds(r.t) FROM l ASOF JOIN r MATCH_CONDITION (l.t >= r.t) ON "
                + near,
            "",
            "SELECT unix_seconds(l.t), max(unix_seconds(r.t)) FROM l JOIN r ON l.t >= r.t AND "
                + near
                + " GROUP BY l.t");
    assertThat(result.plan().toString()).contains(", within ");
  }

  @Test
  void timesAndKeysOfAnyType() {
    assumeFalse(isBefore("4.0"), "Spark 3.5 has no collations");
    spark.conf().set(Oracle.ADAPTIVE, false);
    for (String value :
        List.of(
            "CAST(id - 10 AS DECIMAL(30, 5))",
            "element_at(array(-0F, 0F, float('NaN'), float('-inf'), 1F, NULL), int(id % 6) + 1)",
            "concat(IF(id % 2 = 0, 'a', 'A'), id % 7) COLLATE UTF8_LCASE",
            "named_struct('a', nullif(id % 3, 0), 'b', array_repeat(IF(id % 5 = 0, NULL, repeat('x', int(id % 4))), int(id % 4)))",
            "CASE id WHEN 0 THEN -9223372036854775808L WHEN 1 THEN 9223372036854775807L WHEN 2 THEN NULL ELSE id END")) {
      table("l", "SELECT id, " + value + " v, array(id) nested FROM range(20)");
      String closest =
          "SELECT * FROM (SELECT a.id, b.nested, rank() OVER (PARTITION BY a.id ORDER BY b.%s DESC) n FROM l a LEFT JOIN l b ON %s) WHERE n = 1";
      for (String query :
          List.of(
              closest.formatted("v", "a.v > b.v AND a.id % 2 = b.id % 2"),
              closest.formatted("id", "a.v = b.v AND a.id >= b.id"))) {
        check(query, "", query);
      }
    }
  }

  @Test
  void nearestAtTheEndsOfItsType() {
    for (String type : List.of("BIGINT", "DOUBLE", "DECIMAL(25, 2)")) {
      Dataset<Row> left =
          spark.sql(
              "SELECT CAST(t AS "
                  + type
                  + ") t, t id FROM VALUES (-5000000000000000L), (0), (5000000000000000L) t(t)");
      Dataset<Row> right =
          spark.sql(
              "SELECT CAST(s * 9000000000000000000 AS "
                  + type
                  + ") t, s FROM VALUES (-1), (1) t(s)");
      assertThat(rows(AsOf.of(left, right).on("t").nearest().leftJoin().select("id", "s")))
          .containsExactly("(-5000000000000000,-1)", "(0,-1)", "(5000000000000000,1)");
    }
  }

  @Test
  void samplingDoesNotAddToObservedMetrics() {
    spark.conf().set(BROADCAST, -1);
    Dataset<Row> observed = spark.range(500).toDF("t").observe("seen", functions.count("*"));
    Dataset<Row> joined = AsOf.of(observed, spark.range(9).toDF("t")).on("t").leftJoin();
    assertThat(joined.collectAsList()).hasSize(500);
    assertThat(
            CollectMetricsExec$.MODULE$
                .collect(joined.queryExecution().executedPlan())
                .apply("seen")
                .getLong(0))
        .isEqualTo(500);
  }

  @Test
  void aGeneratedSideIsNotBroadcast() {
    run(
        "SELECT * FROM (SELECT explode(sequence(0, 9)) t) l ASOF JOIN range(99) r MATCH_CONDITION (l.t >= r.id)",
        "right side is broadcast");
  }
}
