package dev.gallop.it;

import static dev.gallop.it.JoinKinds.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Joins above Iceberg's own scan. */
@Tag("lakehouse")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class IcebergTest extends SparkTest {
  private static final List<String> TYPES =
      List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
  private static final String BUCKETING = "spark.sql.sources.v2.bucketing.";
  private static final Map<String, String> STORAGE_PARTITIONED =
      Map.of(
          BUCKETING + "enabled",
          "true",
          BUCKETING + "pushPartValues.enabled",
          "true",
          "spark.sql.iceberg.planning.preserve-data-grouping",
          "true",
          "spark.sql.requireAllClusterKeysForCoPartition",
          "false",
          "spark.sql.autoBroadcastJoinThreshold",
          "-1");

  IcebergTest() {
    super(session());
  }

  static SparkSession session() {
    return TestSpark.builder()
        .master("local[2]")
        .config(
            "spark.sql.extensions",
            "dev.gallop.GallopExtensions,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
        .config("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.ice.type", "hadoop")
        .config("spark.sql.catalog.ice.warehouse", TestSpark.newDirectory().toString())
        .config("spark.sql.defaultCatalog", "ice")
        .config("spark.sql.codegen.wholeStage", false)
        .getOrCreate();
  }

  @AfterAll
  void stop() {
    spark.stop();
  }

  /** Version 2 has files of deleted positions, and version 3 deletion vectors. */
  @Test
  void deleteFilesHideRows() {
    table("plain", rows(0, 400, 3));
    for (int version : List.of(2, 3)) {
      String name = "deleted" + version;
      create(
          name,
          ("TBLPROPERTIES ('format-version' = %d, 'write.delete.mode' = 'merge-on-read',"
                  + " 'write.merge.mode' = 'merge-on-read')")
              .formatted(version),
          "SELECT *, nullif(g, 1) n, decimal(k) d FROM (" + rows(0, 600, 2) + ")");
      spark.sql("DELETE FROM %s WHERE k %% 18 = 0".formatted(name));
      oracle.run(
          "MERGE INTO %s t USING plain s ON t.k = s.k WHEN MATCHED AND s.k %% 4 = 0 THEN UPDATE SET v = 'merged'"
              .formatted(name),
          "force");
      assertThat(spark.table(name + ".delete_files").count()).isPositive();
      assertThat(oracle.run("SELECT count(*), count_if(v = 'merged') FROM " + name, "off").rows())
          .containsExactly("(533,66)");
      Consumer<Oracle.Result> byIceberg =
          result -> assertThat(result.names()).anyMatch(node -> node.startsWith("BatchScan"));
      new JoinKinds(oracle, name, name, byIceberg).checkAll();
      new JoinKinds(oracle, name, "plain", byIceberg).checkEqui("LEFT");
    }
  }

  @Test
  void bucketsPairWithNoShuffle() {
    create("buckets_l", "PARTITIONED BY (bucket(4, k))", rows(0, 600, 2));
    create("buckets_r", "PARTITIONED BY (bucket(4, k))", rows(0, 500, 3));
    spark.sql("INSERT INTO buckets_l " + rows(0, 100, 5));
    oracle.with(
        STORAGE_PARTITIONED,
        () -> {
          JoinKinds joins =
              new JoinKinds(oracle, "buckets_l", "buckets_r", IcebergTest::assertNoShuffle);
          TYPES.forEach(joins::checkEqui);
          joins.check("SELECT k, count(*) FROM buckets_l JOIN buckets_r USING (k) GROUP BY k");
          return joins.check(
              "SELECT * FROM buckets_l JOIN buckets_r USING (k) JOIN buckets_l USING (k)");
        });
  }

  /** Each side has partitions that the other lacks, and the left has several files in each. */
  @Test
  void unevenPartitionsPairWithNoShuffle() {
    String clauses =
        "PARTITIONED BY (g) TBLPROPERTIES ('read.split.target-size' = 4096, 'read.split.open-file-cost' = 4096)";
    String shifted = "SELECT k + 2 * %d k, nullif(g + %<d, 2) g, v FROM (%s)";
    create("uneven_l", clauses, shifted.formatted(0, rows(0, 300, 2)));
    spark.sql("INSERT INTO uneven_l " + shifted.formatted(0, rows(300, 600, 2)));
    spark.sql("INSERT INTO uneven_l " + shifted.formatted(0, rows(0, 200, 5)));
    create("uneven_r", clauses, shifted.formatted(1, rows(0, 300, 5)));
    for (String feature :
        List.of(
            "pushPartValues", "partiallyClusteredDistribution", "partition.filter", "shuffle")) {
      Map<String, String> settings = new HashMap<>(STORAGE_PARTITIONED);
      settings.put(BUCKETING + feature + ".enabled", "true");
      oracle.with(
          settings,
          () -> {
            JoinKinds paired =
                new JoinKinds(oracle, "uneven_l", "uneven_r", IcebergTest::assertNoShuffle);
            List.of("INNER", "RIGHT", "FULL", "ANTI")
                .forEach(type ->
                    paired.check(
                        "SELECT * FROM uneven_l l %s JOIN uneven_r r ON l.g = r.g AND l.k = r.k"
                            .formatted(type)));
            JoinKinds any = new JoinKinds(oracle, "uneven_l", "uneven_r", result -> {});
            any.check("SELECT g, count(*) FROM uneven_l JOIN uneven_r USING (g) GROUP BY g");
            any.check("SELECT * FROM uneven_l FULL JOIN (" + rows(0, 30, 1) + ") USING (g)");
            return oracle.check(
                "SELECT * FROM uneven_l l LEFT JOIN uneven_r r ON l.g = r.g AND l.k BETWEEN r.k AND r.k + 9",
                List.of(Map.of()),
                result -> assertThat(result.names()).contains("GallopRangeJoin"));
          });
    }
  }

  @Test
  void autoTakesALargeStoragePartitionedJoin() {
    create("large", "PARTITIONED BY (bucket(4, k))", "SELECT id k, hash(id) v FROM range(400000)");
    Oracle.Result result =
        oracle.with(
            STORAGE_PARTITIONED,
            () ->
                oracle.checkRows(
                    "SELECT l.* FROM large l JOIN large r ON l.k = r.k AND (l.v + 0L + r.v) % 1000 = 0",
                    "auto"));
    result.assertMerged();
    assertNoShuffle(result);
  }

  private static void assertNoShuffle(Oracle.Result result) {
    assertThat(result.names()).as("%s", result.plan()).noneMatch(name -> name.contains("Exchange"));
  }

  private void create(String name, String clauses, String query) {
    spark.sql("CREATE TABLE %s USING iceberg %s AS %s".formatted(name, clauses, query));
  }
}
