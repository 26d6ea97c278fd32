package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Equi-joins of inputs that have no order, or are no Parquet at all. */
final class ShuffleTest extends SparkTest {
  private static final String SUM = "SELECT count(*), sum(hash(l.*, r.*)) FROM ";
  private static final String BROADCAST = "spark.sql.autoBroadcastJoinThreshold";
  private static final List<Map<String, String>> WAYS =
      List.of(
          Map.of(Oracle.ADAPTIVE, "false", Oracle.TASK_MEMORY, "0", Oracle.BATCH_SIZE, "7"),
          Map.of(Oracle.ADAPTIVE, "true"));

  private void unordered(String name, String key, int rows) {
    String order = "hash(id)";
    table(name, pagesOf(100), rows(key, 0, rows / 2, order), rows(key, rows / 2, rows, order));
  }

  private void ordered(String name, String key, int rows) {
    table(name, pagesOf(50), rows(key, 0, rows, "k"));
  }

  private static String rows(String key, int from, int to, String order) {
    return "SELECT %s k, id v, concat('s', id %% 7) s FROM range(%d, %d, 1, 1) SORT BY %s"
        .formatted(key, from, to, order);
  }

  private static void movesBoth(Oracle.Result result) {
    result.assertMerged();
    assertThat(result.belowJoin())
        .filteredOn(name -> name.contains("Exchange") || name.contains("Sort"))
        .containsExactlyInAnyOrder("GallopSort", "GallopSort", "GallopExchange", "GallopExchange");
  }

  private static void movesOne(Oracle.Result result) {
    result.assertMerged();
    assertThat(result.belowJoin())
        .filteredOn(name -> name.contains("Exchange") || name.contains("Sort"))
        .containsExactlyInAnyOrder("GallopSort", "GallopExchange");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"})
  void shufflesAndSpills(String type) {
    unordered("l", "nullif(pmod(hash(id), 900), 5)", 2000);
    unordered("r", "nullif(pmod(hash(id, 1), 1100), 6)", 1000);
    String query = "SELECT * FROM l " + type + " JOIN r ON l.k = r.k AND l.s <=> r.s AND l.v > r.v";
    assertThat(oracle.check(query, WAYS.subList(0, 1), ShuffleTest::movesBoth).spilled())
        .isPositive();
    Oracle.Result hashed =
        oracle.check(
            query, List.of(Map.of(Oracle.BATCH_SIZE, "3"), Map.of()), ShuffleTest::movesBoth);
    assertThat(hashed.metric("GallopSort", "rowsSorted")).isZero();
    Oracle.Result sorted =
        oracle.check(query + " SORT BY l.k", WAYS.subList(1, 2), ShuffleTest::movesBoth);
    assertThat(sorted.metric("GallopSort", "rowsSorted")).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL"})
  @Tag("port")
  void movesOnlyTheUnorderedSide(String type) {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "4k");
    ordered("l", "nullif(id DIV 2, 9)", 1000);
    // Its keys lie far beyond the other side's, at both ends.
    unordered(
        "r",
        "CASE id % 50 WHEN 0 THEN NULL WHEN 1 THEN -9223372036854775808 + id % 3 WHEN 2 THEN 9223372036854775807 ELSE pmod(hash(id), 700) - 100L END",
        1000);
    for (String on : List.of("l.k <=> r.k", "l.k = r.k AND l.v % 3 = r.v % 5")) {
      oracle.check(
          "SELECT r.k, l.k, count(*), sum(l.v) FROM l "
              + type
              + " JOIN r ON "
              + on
              + " GROUP BY 1, 2",
          WAYS,
          ShuffleTest::movesOne);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "FULL", "ANTI"})
  void joinsCellByCell(String type) {
    unordered("l", "nullif(IF(id % 9 = 0, 7, pmod(hash(id), 50000)), 5)", 60000);
    unordered("r", "nullif(IF(id % 150 = 0, 8, pmod(hash(id, 1), 50000)), 6)", 60000);
    Oracle.Result result =
        oracle.check(
            "SELECT count(*), sum(hash(*)) FROM l " + type + " JOIN r ON l.k = r.k",
            List.of(
                Map.of(Oracle.BATCH_SIZE, "64", Oracle.TASK_MEMORY, "200k"),
                Map.of(Oracle.BATCH_SIZE, "64")),
            ShuffleTest::movesBoth);
    // Only the cells around the hot key are sorted.
    assertThat(result.metric("GallopSort", "rowsSorted")).isBetween(1L, 70000L);
  }

  @Test
  void twoTasksShareOneRowGroup() {
    spark.conf().set("spark.sql.files.openCostInBytes", 100);
    for (String name : List.of("l", "r")) {
      table(
          name,
          Map.of("parquet.page.row.count.limit", "700"),
          "SELECT hash(id) k, array(id, 1) a FROM range(0, 5000, 1, 1)");
    }
    Oracle.Result result = oracle.checkShuffled("SELECT * FROM l JOIN r USING (k)");
    assertThat(result.nodes("GallopScan"))
        .hasSize(2)
        .allSatisfy(scan -> assertThat(scan.execute().getNumPartitions()).isEqualTo(2));
  }

  @Test
  void takesAnyChild() {
    unordered("r", "id % 300", 600);
    spark
        .range(500)
        .selectExpr("id k", "array(id, NULL) a", "map(id, named_struct('x', id)) m")
        .cache()
        .createOrReplaceTempView("cached");
    try {
      oracle.check("SELECT * FROM cached l JOIN r ON l.k = r.k", WAYS, ShuffleTest::movesBoth);
    } finally {
      spark.catalog().clearCache();
    }
    oracle.check(
        "SELECT * FROM (SELECT v % 90 k, collect_set(length(s)) n FROM r GROUP BY 1) l FULL JOIN r ON l.k = r.k",
        WAYS, Oracle.Result::assertMerged);
    oracle.check(
        "SELECT * FROM r l WHERE v < 5 OR EXISTS (SELECT 1 FROM range(70) WHERE double(id) = l.k / 2)",
        WAYS,
        Oracle.Result::assertMerged);
  }

  @Test
  void aUnionThatKeepsPartitionsRunsByRows() {
    unordered("l", "id % 500", 1000);
    Oracle.Result result =
        oracle.check(
            "SELECT k, count(*) FROM (SELECT k FROM l a JOIN l b USING (k) UNION ALL SELECT k FROM l a SEMI JOIN l b USING (k)) GROUP BY k",
            WAYS,
            Oracle.Result::assertMerged);
    assertThat(result.rows()).hasSize(500);
    assertThat(result.nodes("Union")).singleElement().matches(union -> !union.supportsColumnar());
  }

  @Test
  void readsJdbc() throws SQLException {
    String url = "jdbc:derby:memory:shuffle;create=true";
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (k INT, price DECIMAL(25, 2))");
      statement.execute("INSERT INTO t VALUES (3, 1.5), (1, NULL), (NULL, 2.25), (3, 7)");
    }
    spark.read().jdbc(url, "t", new Properties()).createOrReplaceTempView("l");
    unordered("r", "int(id % 300)", 600);
    oracle.check("SELECT * FROM l LEFT JOIN r USING (k)", WAYS, ShuffleTest::movesBoth);
  }

  @Test
  void hashesAsSparkDoes() {
    spark.conf().set("spark.sql.shuffle.partitions", 5);
    spark.conf().set(BROADCAST, -1);
    unordered("r", "id", 400);
    for (String key :
        List.of(
            "tinyint(k % 100)",
            "k * 77777777777",
            "concat(s, 'é', k)",
            "CAST(k / 8 AS DECIMAL(9, 3))",
            "CAST(k AS DECIMAL(30, 3))",
            "s")) {
      // Spark's own exchange, below the aggregate, pairs with Gallop's.
      String side = "SELECT IF(k = 1, NULL, " + key + ") k, v FROM r";
      Oracle.Result result =
          oracle.check(
              SUM
                  + "(SELECT k, max(v) FROM ("
                  + side
                  + ") GROUP BY k) l JOIN ("
                  + side
                  + ") r USING (k)",
              List.of(Map.of(Oracle.ADAPTIVE, "false")),
              Oracle.Result::assertMerged);
      assertThat(result.belowJoin()).containsOnlyOnce("Exchange", "GallopExchange");
    }
  }

  @Test
  @Tag("port")
  void keepsWhatAdaptiveExecutionGives() {
    table("l", "SELECT xxhash64(id) k, id v FROM range(0, 500000, 1, 1)");
    table("r", "SELECT xxhash64(id) k, xxhash64(id, 1) v FROM range(0, 500000, 1, 1)");
    spark.conf().set(BROADCAST, "1m");
    spark.conf().set("spark.sql.shuffle.partitions", 50);

    Oracle.Result coalesced = oracle.checkRows(SUM + "l JOIN r USING (k)", "auto");
    movesBoth(coalesced);
    assertThat(coalesced.nodes("AQEShuffleRead")).hasSize(2);
    assertThat(coalesced.metric("GallopExchange", "numOutputRows")).isEqualTo(1_000_000);
    assertThat(coalesced.decisions().toString()).contains("both sides shuffled", "ORDER BY `k`");

    Oracle.Result broadcast =
        oracle.checkRows(SUM + "l JOIN r ON l.k = r.k AND r.v % 1000 = 0", "auto");
    assertThat(broadcast.names())
        .contains("BroadcastHashJoin", "GallopExchange")
        .doesNotContain("GallopMergeJoin");
    assertThat(broadcast.decisions().toString()).contains("left to Spark");

    // The broadcast's probe side must not be read locally below another join.
    String chain =
        "SELECT count(*) FROM l JOIN r ON l.k = r.k AND r.v % 1000 = 0 JOIN l m ON m.k = l.k";
    assertThat(oracle.checkRows(chain, "auto").names()).contains("GallopMergeJoin");

    String wide =
        IntStream.range(0, 20).mapToObj(i -> "id + " + i).collect(Collectors.joining(", "));
    assertThat(
            oracle
                .checkRows(
                    "SELECT sum(hash(*)) FROM l JOIN (SELECT id k, "
                        + wide
                        + " FROM range(20000)) USING (k)",
                    "auto")
                .names())
        .contains("SortMergeJoin");

    Oracle.Result reused =
        oracle.checkRows(
            "SELECT count(*), sum(hash(a.v, b.v)) FROM r a JOIN r b USING (k)", "auto");
    reused.assertMerged();
    assertThat(reused.names()).containsOnlyOnce("GallopExchange", "ReusedExchange");

    assertThat(oracle.checkRows(SUM + "l JOIN r ON l.k = r.k AND r.v % 2 = 5", "auto").rows())
        .containsExactly("(0,null)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "ANTI"})
  void splitsAHotKey(String type) {
    spark.conf().set(Oracle.BATCH_SIZE, 4);
    spark.conf().set(Oracle.MODE, "force");
    spark.conf().set("spark.sql.shuffle.partitions", 4);
    spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
    String hot = "IF(id % 10 = 0, id, 1500L)";
    unordered("loose", hot, 3000);
    ordered("sorted", hot, 3000);
    unordered("few_loose", "id * 5", 400);
    ordered("few_sorted", "id * 5", 400);
    for (String sides :
        List.of(
            "loose l %s JOIN few_loose r",
            "sorted l %s JOIN few_sorted r", "loose l %s JOIN few_sorted r")) {
      String onKey = " FROM " + sides.formatted(type) + " ON l.k = r.k";
      String join = onKey + " AND l.v % 2 = r.v % 3";
      String keepsHotKey = "SELECT l.k" + onKey + (type.equals("ANTI") ? " AND l.v < r.v" : "");
      for (String adaptive : List.of("true", "false")) {
        spark.conf().set(Oracle.ADAPTIVE, adaptive);
        oracle.check("SELECT *" + join, List.of(Map.of()), Oracle.Result::assertMerged);
        assertThat(tasksOfHotKey(spark.sql(keepsHotKey))).as(keepsHotKey).isGreaterThan(1);
      }
      oracle.check(
          "SELECT l.k, count(*)" + join + " GROUP BY l.k",
          List.of(Map.of()),
          Oracle.Result::assertMerged);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "few r RIGHT JOIN hot l ON l.k = r.k AND (l.v + r.v) % 3 > 0",
        "hot l SEMI JOIN few r ON l.k = r.k AND (l.v + r.v) % 3 > 0",
        "hot l WHERE v % 5 = 1 OR EXISTS (SELECT 1 FROM few r WHERE l.k = r.k AND (l.v + r.v) % 3 > 0)"
      })
  void splitsAHotKeyOfTheSideThatIsKept(String join) {
    spark.conf().set(Oracle.BATCH_SIZE, 4);
    spark.conf().set(Oracle.MODE, "force");
    spark.conf().set("spark.sql.shuffle.partitions", 4);
    spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
    String hot = "IF(id % 10 = 0, id, 1500L)";
    ordered("few", "id * 5", 400);
    for (Runnable table :
        List.<Runnable>of(() -> ordered("hot", hot, 3000), () -> unordered("hot", hot, 3000))) {
      table.run();
      oracle.check("SELECT * FROM " + join, List.of(Map.of()), Oracle.Result::assertMerged);
      assertThat(tasksOfHotKey(spark.sql("SELECT l.k FROM " + join))).isGreaterThan(1);
    }
  }

  @Test
  void runsWhatSparkHasSplitForSkew() {
    spark.conf().set("spark.sql.shuffle.partitions", 8);
    spark.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", 100);
    spark.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", 100);
    unordered("l", "IF(id % 20 = 0, id, 1500L)", 9000);
    unordered("r", "id * 5", 400);
    Oracle.Result result =
        oracle.check(SUM + "l LEFT JOIN r USING (k)", List.of(Map.of()), ShuffleTest::movesBoth);
    assertThat(result.plan().toString()).contains("skewed");
  }

  @Test
  void aRepartitionAboveKeepsAKeyWhole() {
    spark.conf().set(Oracle.BATCH_SIZE, 4);
    spark.conf().set(Oracle.MODE, "force");
    unordered("l", "IF(id % 10 = 0, id, 1500L)", 3000);
    unordered("r", "id * 5", 400);
    for (String adaptive : List.of("true", "false")) {
      spark.conf().set(Oracle.ADAPTIVE, adaptive);
      assertThat(
              tasksOfHotKey(
                  spark.sql(
                      "SELECT /*+ REPARTITION(k) */ * FROM (SELECT k FROM l JOIN r USING (k))")))
          .isEqualTo(1);
    }
  }

  private static long tasksOfHotKey(Dataset<Row> keys) {
    return keys.toJavaRDD().glom().collect().stream()
        .filter(rows -> rows.stream().anyMatch(row -> row.getLong(0) == 1500))
        .count();
  }

  @Test
  void usesAnEarlierSort() {
    unordered("r", "id", 100);
    Oracle.Result result =
        oracle.check(
            SUM
                + "(SELECT k, rank() OVER (PARTITION BY k ORDER BY v) FROM r) l LEFT JOIN r USING (k)",
            WAYS,
            Oracle.Result::assertMerged);
    assertThat(result.belowJoin()).containsOnlyOnce("Sort", "GallopSort");
  }
}
