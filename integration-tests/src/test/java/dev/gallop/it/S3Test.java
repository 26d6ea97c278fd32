package dev.gallop.it;

import static dev.gallop.it.JoinKinds.rows;
import static dev.gallop.it.S3Server.BUCKET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Reads and writes through S3A, and counts the requests. */
@Tag("s3")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class S3Test {
  private static final String DENSE =
      "SELECT count(*), sum(hash(l.*, r.*)) FROM %s l JOIN %s r ON l.k = r.k";

  private final S3Server s3 = new S3Server();
  private final Oracle oracle = new Oracle(s3.spark);

  S3Test() throws IOException {
    s3.spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    // One table stands for both sides, and Spark should read it as it would read two.
    s3.spark.conf().set("spark.sql.exchange.reuse", false);
  }

  @AfterAll
  void stop() throws IOException {
    s3.close();
  }

  @Test
  void everyJoinRunsInPlace() {
    parquet(
        "nested",
        "SELECT *, array(k) a FROM (" + rows(0, 600, 2) + ")",
        Map.of("maxRecordsPerFile", "200"));
    gallop(rows(0, 400, 3)).partitionBy("g").save(BUCKET + "own");
    view("own", "gallop");
    JoinKinds.inPlace(oracle, "nested", "own").checkAll();
    oracle.checkShuffled("SELECT * FROM own l JOIN own r ON hash(l.k) % 1000 = r.k");
  }

  @Test
  void aDenseJoinMakesAtMostTwiceSparksRequests() {
    String columns = "SELECT %s k, %s FROM range(0, %d, 1, %d)";
    parquet("small_files", columns.formatted("id", "hash(id) v", 20_000, 10), Map.of());
    parquet("large_files", columns.formatted("id", "xxhash64(id) v", 1_500_000, 2), Map.of());
    parquet(
        "row_groups",
        columns.formatted("id", "xxhash64(id) v", 400_000, 1),
        Map.of("parquet.block.size", "1000000"));
    List<String> wide = new ArrayList<>();
    for (int column = 0; column < 16; column++) {
      wide.add("xxhash64(id, %d) c%<d".formatted(column));
    }
    parquet("wide", columns.formatted("id", String.join(", ", wide), 80_000, 2), Map.of());
    parquet(
        "int96", columns.formatted("timestamp_seconds(id)", "hash(id) v", 200_000, 2), Map.of());
    gallop(columns.formatted("id", "hash(id) v", 200_000, 2))
        .option("maxRecordsPerFile", 50_000)
        .save(BUCKET + "sorted");
    view("sorted", "gallop");

    for (String table :
        List.of("small_files", "large_files", "row_groups", "wide", "int96", "sorted")) {
      s3.spark.sql(
          "CREATE OR REPLACE TEMP VIEW plain USING parquet OPTIONS (path '%s')"
              .formatted(BUCKET + table));
      List<Oracle.Result> results = new ArrayList<>();
      CountingProxy.Traffic stock =
          s3.proxy.during(() -> results.add(oracle.run(DENSE.formatted("plain", "plain"), "off")));
      CountingProxy.Traffic gallop =
          s3.proxy.during(() -> results.add(oracle.run(DENSE.formatted(table, table), "auto")));
      System.out.printf(
          "%s: %d requests, and Spark %d%n",
          table, gallop.requests().size(), stock.requests().size());
      results.get(1).assertJoinedInPlace();
      assertThat(results.get(1).rows()).isEqualTo(results.get(0).rows());
      assertThat(gallop.requests())
          .as(table)
          .hasSizeLessThanOrEqualTo(2 * stock.requests().size())
          .allMatch(request -> request.startsWith("GET"));
    }
  }

  @Test
  void aSparseJoinFetchesLittle() {
    parquet("haystack", "SELECT id k, xxhash64(id) v FROM range(0, 3000000, 1, 1)", Map.of());
    // Each task skips some sixty pages on the way to its match.
    parquet("needles", "SELECT id * 1500000 - 300000 k FROM range(0, 3, 1, 1)", Map.of());
    String sql = "SELECT v = xxhash64(k) FROM haystack JOIN needles USING (k)";
    CountingProxy.Traffic traffic =
        s3.proxy.during(
            () -> assertThat(oracle.run(sql, "auto").rows()).containsExactly("(true)", "(true)"));
    assertThat(traffic.bytes()).as("of 36 MB").isLessThan(6_000_000);
  }

  @Test
  void everySaveModeWorks() throws IOException {
    String path = BUCKET + "saved";
    gallop(rows(0, 30, 1)).partitionBy("g").save(path);
    assertThatThrownBy(() -> gallop(rows(30, 60, 1)).save(path))
        .hasMessageContaining("already exists");
    gallop(rows(30, 60, 1)).mode("ignore").save(path);
    assertHolds(path, rows(0, 30, 1));
    gallop(rows(30, 60, 1)).mode("append").save(path);
    assertHolds(path, rows(0, 60, 1));
    gallop(rows(99, 100, 1))
        .partitionBy("g")
        .mode("overwrite")
        .option("partitionOverwriteMode", "dynamic")
        .save(path);
    assertHolds(path, rows(0, 60, 1) + " WHERE id % 3 > 0 UNION ALL " + rows(99, 100, 1));
    gallop(rows(0, 2, 7)).partitionBy("g").mode("overwrite").save(path);
    assertHolds(path, rows(0, 2, 7));
    assertThat(files(path))
        .hasSize(3)
        .allMatch(file -> file.matches(path + "/(_SUCCESS|g=[01]/part.*)"));

    assertThatThrownBy(() ->
            gallop(rows(0, 9, 1) + " WHERE assert_true(id < 8) IS NULL")
                .mode("overwrite")
                .save(path))
        .hasStackTraceContaining("is not true");
    assertHolds(path, rows(0, 2, 7));
  }

  @Test
  void aCatalogTableMayLieInABucket() {
    String path = BUCKET + "declared";
    s3.spark.sql(
        "CREATE TABLE declared USING gallop PARTITIONED BY (g) OPTIONS (sortBy 'k') LOCATION '%s' AS %s"
            .formatted(path, rows(0, 30, 1)));
    s3.spark.sql("INSERT OVERWRITE declared PARTITION (g = 1) VALUES (1, 'v1')");
    assertHolds(path, rows(0, 30, 1) + " WHERE id % 3 <> 1 OR id = 1");
    s3.spark.sql("TRUNCATE TABLE declared");
    assertThat(s3.spark.table("declared").count()).isZero();
  }

  private void parquet(String name, String query, Map<String, String> options) {
    s3.spark.sql(query).write().options(options).parquet(BUCKET + name);
    view(name, "parquet");
  }

  private DataFrameWriter<Row> gallop(String query) {
    return s3.spark.sql(query).write().format("gallop").option("sortBy", "k");
  }

  private void view(String name, String format) {
    s3.spark.read().format(format).load(BUCKET + name).createOrReplaceTempView(name);
  }

  /** By Spark's reader and by Gallop's. */
  private void assertHolds(String path, String query) {
    List<String> expected = oracle.run(query, "off").rows();
    for (String format : List.of("parquet", "gallop")) {
      s3.spark.read().format(format).load(path).createOrReplaceTempView("written");
      assertThat(oracle.run("SELECT k, g, v FROM written", "auto").rows()).isEqualTo(expected);
    }
  }

  private List<String> files(String directory) throws IOException {
    Path path = new Path(directory);
    FileSystem store = path.getFileSystem(s3.spark.sparkContext().hadoopConfiguration());
    List<String> files = new ArrayList<>();
    for (var found = store.listFiles(path, true); found.hasNext(); ) {
      files.add(found.next().getPath().toString());
    }
    return files;
  }
}
