package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decisions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.KeyValue;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code spark.read.format("gallop")} against {@code spark.read.parquet}. */
final class TableScanTest extends TableTest {
  /** Makes {@code t} and {@code stock} views of a directory. */
  private void views(Path files) {
    spark.read().format("gallop").load(files.toString()).createOrReplaceTempView("t");
    view("stock", files);
  }

  private Oracle.Result check(String sql) {
    Oracle.Result result = oracle.run(sql, "auto");
    assertThat(result.rows())
        .isEqualTo(oracle.run(sql.replaceAll("\\bt\\b", "stock"), "off").rows());
    return result;
  }

  private static List<SparkPlan> scans(Oracle.Result result) {
    return Decisions.nodes(result.plan()).stream().filter(BatchScanExec.class::isInstance).toList();
  }

  private static long pagesRead(Oracle.Result result) {
    return scans(result).stream().mapToLong(scan -> scan.longMetric("pagesRead").value()).sum();
  }

  @Test
  @Tag("port")
  void readsOnlyThePagesThatAQueryNeeds() {
    views(
        table(
            "stock",
            Map.of("parquet.page.row.count.limit", "1000", "parquet.block.size", "100000"),
            "SELECT id k, string(id % 7) s, nullif(hash(id) % 5, 0) v FROM range(0, 40000, 1, 1)"));
    spark.conf().set(Oracle.BATCH_SIZE, 125);
    spark.conf().set("spark.sql.files.maxPartitionBytes", "50k");
    Oracle.Result all = check("SELECT count(v), sum(hash(k, s, v)) FROM t");
    assertThat(scans(all).get(0).supportsColumnar()).isTrue();
    assertThat(pagesRead(all)).isGreaterThanOrEqualTo(120);
    assertThat(3 * pagesRead(check("SELECT sum(k) FROM t"))).isEqualTo(pagesRead(all));
    assertThat(pagesRead(check("SELECT * FROM t WHERE k BETWEEN 2100 AND 2200 AND v > 0")))
        .isEqualTo(3);
    assertThat(pagesRead(check("SELECT count(*) FROM t"))).isZero();
    check(
        "SELECT k FROM t WHERE (S = '3' OR v IS NULL) AND v <> 1 AND 9 / (v - 1) > 2 AND k % 100 = 0");
    check("SELECT k, input_file_name() FROM t LIMIT 3");
  }

  @Test
  @Tag("port")
  void sharesOneRowGroupBetweenTheCores() {
    views(table("stock", "SELECT id k, nullif(string(id % 7), '3') s FROM range(0, 50000, 1, 1)"));
    spark.conf().set("spark.sql.files.openCostInBytes", 100);
    String totals = "SELECT s, count(*), sum(k), min(k) FROM t GROUP BY s";
    List<InputPartition> tasks =
        Scala.list(((BatchScanExec) scans(check(totals)).get(0)).inputPartitions());
    assertThat(tasks).hasSize(2);
    // The first page of one task is the last of the other.
    assertThat(pagesRead(check("SELECT sum(k) FROM t"))).isEqualTo(4);
    spark.conf().set("spark.sql.files.maxPartitionBytes", "40k");
    check(totals);
    check("SELECT k, spark_partition_id() FROM t TABLESAMPLE (1 PERCENT) REPEATABLE (1)");
  }

  @Test
  void leavesToSparkWhatItCannotDecode() throws IOException {
    assumeFalse(isBefore("4.0"), "Spark 3.5 widens no Parquet column");
    Path files =
        table("stock", "SELECT 1 k, 'a' s", "SELECT 2L k", "SELECT 3L k, 'c' s, array(1) a");
    String schema = "k BIGINT, s STRING, a ARRAY<INT>";
    spark
        .read()
        .schema(schema)
        .format("gallop")
        .load(files.toString())
        .createOrReplaceTempView("t");
    spark.read().schema(schema).parquet(files.toString()).createOrReplaceTempView("stock");
    assertThat(pagesRead(check("SELECT k, s FROM t"))).isEqualTo(3);
    assertThat(check("SELECT * FROM t").rows()).hasSize(3);

    Files.delete(parquetFiles(files).get(0));
    assertThatThrownBy(() -> rows("SELECT k FROM t")).hasMessageContaining("FILE_NOT_EXIST");
    spark.conf().set("spark.sql.files.ignoreMissingFiles", true);
    assertThat(check("SELECT k FROM t").rows()).hasSize(2);
  }

  @Test
  void namesAFileThatWentAfterPlanning() throws IOException {
    Path files = table("stock", "SELECT 1 k");
    Dataset<Row> planned = spark.read().format("gallop").load(files.toString());
    planned.queryExecution().executedPlan();
    Path file = parquetFiles(files).get(0);
    Files.delete(file);
    assertThatThrownBy(planned::collectAsList)
        .hasMessageContainingAll(file.getFileName().toString(), "does not exist");
  }

  @Test
  void prunesPartitionsBeforeAndDuringAQuery() {
    writer(keys(0, 300)).option("sortBy", "k").partitionBy("p").save(path);
    views(directory);
    table("d", "VALUES (1, 'x'), (2, 'y') v(p, name)");
    assertThat(pagesRead(check("SELECT p, k FROM t WHERE p = 2 OR (p = 1 AND k = 4)")))
        .isEqualTo(2);
    assertThat(pagesRead(check("SELECT k FROM t JOIN d USING (p) WHERE name = 'x'"))).isEqualTo(1);
  }

  @Test
  void reportsAnOrderOnlyIfEveryFileHasIt() throws IOException {
    writer(keys(0, 300)).option("sortBy", "p DESC, k").save(path);
    writer(keys(100, 200)).mode("append").save(path);
    views(directory);
    Oracle.Result sorted = check("SELECT k, p FROM t SORT BY p DESC, k");
    assertThat(sorted.nodes("Sort")).isEmpty();
    assertThat(scans(sorted).get(0).outputOrdering().size()).isEqualTo(2);
    assertThat(load().rdd().getNumPartitions()).isEqualTo(2);
    assertThat(check("SELECT k FROM t SORT BY k").nodes("Sort")).hasSize(1);

    // Another tool shuffles the rows, and keeps the footer's key-values.
    Map<String, String> copied = keyValues(parquetFiles(directory).get(0));
    Path shuffled = parquetFiles(table("other", keys(0, 300))).get(0);
    Footers.edit(
        shuffled,
        footer ->
            footer.setKey_value_metadata(
                copied.entrySet().stream()
                    .map(each -> new KeyValue(each.getKey()).setValue(each.getValue()))
                    .toList()));
    Files.copy(shuffled, directory.resolve("z.parquet"));
    views(directory);
    assertThat(check("SELECT k, p FROM t SORT BY p DESC, k").nodes("Sort")).hasSize(1);
  }

  @Test
  void statisticsCountRowsHoweverFewBytesTheyTake() {
    writer("SELECT id k FROM range(200000)").option("sortBy", "k").save(path);
    var statistics = load().queryExecution().optimizedPlan().stats();
    assertThat(parquetFiles(directory).get(0).toFile().length()).isLessThan(10_000);
    assertThat(statistics.sizeInBytes().toLong()).isGreaterThan(200_000);
    assertThat(Scala.orNull(statistics.rowCount()).toLong()).isEqualTo(200_000);
  }

  @Test
  void tablesJoinInPlace() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    writer(keys(0, 9000)).option("sortBy", "k").options(pagesOf(500)).save(path);
    views(directory);
    writer(keys(4000, 12000))
        .option("sortBy", "k")
        .partitionBy("p")
        .options(pagesOf(500))
        .saveAsTable("joined");
    try {
      assertThat(
              oracle
                  .checkAuto(
                      "SELECT count(*), sum(j.p) FROM t JOIN joined j USING (k) WHERE j.p > 0")
                  .rows())
          .containsExactly("(3334,5001)");
    } finally {
      spark.sql("DROP TABLE joined");
    }
  }

  @Test
  void equalScansShareAnExchange() {
    writer(keys(0, 30)).option("sortBy", "k").save(path);
    views(directory);
    String counts = "SELECT p, count(*) FROM t WHERE k < %d GROUP BY p";
    assertThat(check((counts + " UNION ALL " + counts).formatted(9, 9)).nodes("ReusedExchange"))
        .hasSize(1);
    assertThat(check((counts + " UNION ALL " + counts).formatted(9, 8)).nodes("ReusedExchange"))
        .isEmpty();
  }
}
