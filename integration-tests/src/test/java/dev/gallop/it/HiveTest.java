package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Parquet tables in a Hive metastore. */
final class HiveTest extends SparkTest {
  HiveTest() {
    super(
        TestSpark.builder()
            .master("local[2]")
            .config(
                "spark.hadoop.javax.jdo.option.ConnectionURL",
                "jdbc:derby:memory:metastore;create=true")
            .config(
                "spark.hadoop.hive.exec.scratchdir",
                TestSpark.newDirectory().resolve("scratch").toString())
            .enableHiveSupport()
            .getOrCreate());
  }

  @AfterEach
  void stop() {
    spark.stop();
  }

  /** One test, since the metastore takes longer to start than the queries take. */
  @Test
  void tablesJoinInPlace() {
    checkConvertedTables();
    checkBuckets();
  }

  /** Hive puts a key in another bucket than Spark does. */
  private void checkBuckets() {
    spark.conf().unset("spark.sql.hive.convertMetastoreParquet");
    spark.conf().set("hive.enforce.bucketing", false);
    spark.conf().set("hive.enforce.sorting", false);
    spark.sql(
        "CREATE TABLE by_hive (id BIGINT) CLUSTERED BY (id) SORTED BY (id) INTO 4 BUCKETS STORED AS PARQUET");
    spark.sql("INSERT INTO by_hive SELECT * FROM range(0, 200, 1, 1)");
    spark.range(200).write().bucketBy(4, "id").sortBy("id").saveAsTable("by_spark");
    Oracle.Result mixed = oracle.check("SELECT * FROM by_hive JOIN by_spark USING (id)");
    assertThat(mixed.rows()).hasSize(200);
    assertThat(mixed.decisions().toString()).doesNotContain("buckets: ");
    assertThat(
            oracle
                .check("SELECT * FROM by_spark a JOIN by_spark b USING (id)")
                .decisions()
                .toString())
        .contains("buckets: 4");
  }

  private void checkConvertedTables() {
    spark.sql(
        "CREATE TABLE l (Id BIGINT, price DECIMAL(9, 2)) PARTITIONED BY (day INT) STORED AS PARQUET");
    spark.sql("CREATE TABLE r (id INT, ts TIMESTAMP) STORED AS PARQUET");
    spark.sql("INSERT INTO l PARTITION (day = 1) SELECT id, id / 4 FROM range(100)");
    spark.sql("INSERT INTO l PARTITION (day = 2) SELECT id, id / 8 FROM range(50, 150)");
    spark.sql("INSERT INTO r SELECT id, timestamp_seconds(id) FROM range(0, 200, 2)");
    String join = "SELECT * FROM l JOIN r USING (id)";
    assertThat(oracle.check(join).rows()).hasSize(100);
    assertThat(oracle.check(join + " WHERE day = 2").rows()).hasSize(50);
    spark.conf().set("spark.sql.hive.convertMetastoreParquet", false);
    // Hive's own reader leaves files open, which the oracle would take for a leak.
    assertThat(spark.sql("EXPLAIN " + join).first().getString(0))
        .contains("Scan hive")
        .doesNotContain("GallopScan");
  }
}
