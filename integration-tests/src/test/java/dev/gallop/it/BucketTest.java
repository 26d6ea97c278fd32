package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bucketed and partitioned tables. */
final class BucketTest extends SparkTest {
  private static final List<Map<String, String>> WAYS =
      List.of(Map.of(Oracle.ADAPTIVE, "false", Oracle.BATCH_SIZE, "2"), Map.of());

  BucketTest() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
  }

  /** Several files a bucket, from each of two writes. */
  private void bucketed(String name, String format, int buckets, String sortBy) {
    spark.sql("DROP TABLE IF EXISTS " + name);
    for (int write = 0; write < 2; write++) {
      var writer =
          spark
              .range(write, 1200, 2, 2)
              .selectExpr("nullif(pmod(hash(id, " + buckets + "), 500), 7) k", "id % 3 j", "id v")
              .write()
              .format(format)
              .options(pagesOf(20))
              .mode("append")
              .bucketBy(buckets, "k");
      (sortBy.isEmpty() ? writer : writer.sortBy(sortBy)).saveAsTable(name);
    }
  }

  @Test
  void sortsNothing() {
    bucketed("a", "parquet", 4, "k");
    bucketed("b", "parquet", 2, "k");
    for (String type : List.of("INNER", "LEFT", "RIGHT", "FULL")) {
      oracle.check("SELECT * FROM a " + type + " JOIN b ON a.j = b.j AND a.k <=> b.k", WAYS);
    }
    Oracle.Result grouped =
        oracle.checkAuto(
            "SELECT a.k, count(*) FROM a JOIN b ON a.k = b.k AND a.j = b.j GROUP BY a.k");
    assertThat(grouped.names()).doesNotContain("Exchange");
    assertThat(grouped.decisions().toString()).contains("buckets: 2");
    assertThat(
            oracle.checkAuto("SELECT * FROM a JOIN b USING (k)").metric("GallopScan", "rowsSorted"))
        .isZero();
    assertThat(
            oracle
                .checkAuto("SELECT * FROM a JOIN b USING (k) WHERE k = 9")
                .metric("GallopScan", "numFiles"))
        .isEqualTo(8);
    oracle.checkAuto("SELECT * FROM a JOIN b USING (k) WHERE k IN (1, 2, NULL)");
  }

  @Test
  void countsThatDoNotDivideAreCutByRange() {
    bucketed("a", "parquet", 3, "k");
    bucketed("b", "parquet", 2, "k");
    assertThat(oracle.check("SELECT * FROM a JOIN b USING (k)").decisions().toString())
        .contains("tasks: ");
  }

  @Test
  @Tag("port")
  void movesTheOtherSideToTheBuckets() {
    bucketed("a", "parquet", 4, "k");
    table("r", "SELECT int(id) k, id % 3 j FROM range(0, 600, 1, 1) SORT BY hash(id)");
    Oracle.Result result =
        oracle.check(
            "SELECT r.k, count(v) FROM a RIGHT JOIN r ON a.k = r.k AND a.j = r.j GROUP BY r.k",
            WAYS,
            Oracle.Result::assertMerged);
    assertThat(result.names())
        .containsOnlyOnce("GallopExchange", "GallopSort")
        .doesNotContain("Exchange", "Sort");
  }

  @Test
  void filesMayBelieSortedBy() {
    bucketed("a", "parquet", 2, "");
    bucketed("b", "parquet", 2, "k");
    String location =
        spark.sql("DESCRIBE EXTENDED a").where("col_name = 'Location'").first().getString(1);
    spark.sql("DROP TABLE IF EXISTS liar");
    spark.sql(
        "CREATE TABLE liar (k INT, j BIGINT, v BIGINT) USING parquet CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS LOCATION '"
            + location
            + "'");
    List<String> expected = oracle.run("SELECT * FROM a JOIN a b USING (k)", "off").rows();
    spark.conf().set("spark.sql.legacy.bucketedTableScan.outputOrdering", true);
    Oracle.Result result = oracle.run("SELECT * FROM liar a JOIN liar b USING (k)", "force");
    assertThat(result.belowJoin()).doesNotContain("Exchange", "GallopExchange");
    assertThat(result.rows()).isEqualTo(expected);
    oracle.check("SELECT * FROM liar JOIN b USING (k)", WAYS, Oracle.Result::assertMerged);
  }

  @Test
  void orcGoesThroughSparksScan() {
    bucketed("a", "orc", 2, "k");
    Oracle.Result result =
        oracle.check(
            "SELECT * FROM a x LEFT JOIN a y USING (k)", WAYS, Oracle.Result::assertMerged);
    assertThat(result.belowJoin()).doesNotContain("Exchange", "GallopExchange", "Sort");
  }

  @Test
  void aCoalescedCacheIsNotBucketed() {
    spark.sql("DROP TABLE IF EXISTS b");
    spark.range(1000).write().bucketBy(2, "id").sortBy("id").saveAsTable("b");
    spark.conf().set("spark.sql.shuffle.partitions", 9);
    spark.conf().set("spark.sql.optimizer.canChangeCachedPlanOutputPartitioning", true);
    spark.conf().set("spark.sql.adaptive.coalescePartitions.minPartitionSize", 1);
    spark.range(1000).repartition(functions.col("id")).cache().createOrReplaceTempView("l");
    try {
      assertThat(
              oracle
                  .check(
                      "SELECT count(*) FROM l JOIN b USING (id)", WAYS, Oracle.Result::assertMerged)
                  .rows())
          .containsExactly("(1000)");
    } finally {
      spark.catalog().clearCache();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 12})
  void pairsDirectoriesOfUnsortedFiles(int days) {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "20k");
    for (String name : List.of("l", "r")) {
      partitionedTable(
          name,
          "day",
          "SELECT nullif(id % "
              + days
              + ", 1) day, md5(string(id)) session, id v FROM range(0, 3000, "
              + (name.equals("l") ? 1 : 5)
              + ")");
    }
    Consumer<Oracle.Result> paired =
        result -> {
          assertThat(result.belowJoin()).doesNotContain("Exchange", "GallopExchange");
          assertThat(result.decisions().toString()).contains("directories paired by day");
        };
    paired.accept(
        oracle.checkRows(
            "SELECT * FROM l JOIN r USING (session, day) ORDER BY day, session", "auto"));
    oracle.check(
        "SELECT * FROM l FULL JOIN r ON l.day <=> r.day AND l.session = r.session", WAYS, paired);
  }

  @Test
  void joinsTheDirectoriesOfOneTaskInTurn() {
    String rows =
        "SELECT nullif(id %% 13, 4) day, nullif(md5(string(id DIV %d)), md5('7')) session, id v FROM range(0, 2600, 1, 1) WHERE id %% 13 <> %d";
    partitionedTable("l", "day", rows.formatted(20, 2));
    partitionedTable("r", "day", rows.formatted(50, 9));
    Consumer<Oracle.Result> inTwoTasks =
        result -> {
          assertThat(result.names()).doesNotContain("Exchange", "GallopExchange", "Sort");
          assertThat(result.decisions().toString()).contains("directories paired", "(tasks: 2)");
        };
    String on = " JOIN r ON l.day <=> r.day AND l.session = r.session";
    List<Map<String, String>> ways =
        List.of(Map.of(), Map.of(Oracle.BATCH_SIZE, "7", Oracle.TASK_MEMORY, "1k"));
    for (String type : List.of("INNER", "RIGHT", "FULL", "ANTI")) {
      oracle.check("SELECT * FROM l " + type + on, ways, inTwoTasks);
    }
    // The window relies on the order of each task's whole output.
    oracle.check(
        "SELECT *, rank() OVER (PARTITION BY l.day ORDER BY l.session) FROM l LEFT" + on,
        ways,
        inTwoTasks);
  }
}
