package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Saves to a path, read back by stock Spark. */
final class TableWriteTest extends TableTest {
  @Test
  void bothReadersReadEveryTypeBack() {
    assumeFalse(isBefore("4.0"), "Spark 3.5 saves no interval through a V1 source");
    String query =
        """
        SELECT n, n > 0 b, tinyint(n % 128) i8, smallint(n) i16, hash(n) i32, xxhash64(n) i64,
          IF(id % 2 = 0, -9223372036854775808, 9223372036854775807) - IF(id % 2 = 0, -id, id) edges,
          float(n / 3) f, n / 7D d, CAST(n / 4 AS DECIMAL(7, 2)) d7, CAST(n * 1e9 AS DECIMAL(18, 3)) d18,
          CAST(n * 1e20 AS DECIMAL(30, 2)) d30, md5(string(n)) s, binary(string(n % 5)) bytes,
          date_add(DATE'1970-01-01', n * 90) day, timestamp_micros(n * 86400123456) ts,
          CAST(timestamp_seconds(n) AS TIMESTAMP_NTZ) ntz, make_dt_interval(n) span,
          IF(id < 2500, NULL, id) late, array(n, NULL) a, named_struct('x', n) st, map(id, n) m
        FROM (SELECT id, IF(id % 11 = 0, NULL, int(id - 1500)) n FROM range(3000))\
        """;
    writer(query)
        .option("sortBy", "n")
        .options(pagesOf(700))
        .option("parquet.block.row.count.limit", 2000)
        .save(path);
    assertHolds(query);
    load().createOrReplaceTempView("t");
    assertThat(rows("SELECT * FROM t")).isEqualTo(rows(query));
    String flat = "SELECT * EXCEPT (a, st, m) FROM %s WHERE n > 333 AND n < 900";
    assertThat(rows(flat.formatted("t")))
        .isEqualTo(rows(flat.formatted("(" + query + ")")))
        .isEqualTo(rows(flat.formatted("parquet.`" + path + "`")));
  }

  @Test
  void filesHaveTheDocumentedFormat() throws IOException {
    writer(
            "SELECT named_struct('x', 1, 'y', 2) st, string(id % 2) `a b`, timestamp_seconds(id) ts,"
                + " id % 5 v FROM range(50000)")
        .option("sortBy", "`A b` desc,TS nulls last")
        .save(path);
    assertSorted(directory, "`a b` DESC, ts NULLS LAST");
    Path file = parquetFiles(directory).get(0);
    BlockMetaData group = footer(file).getBlocks().get(0);
    assertThat(keyValues(file))
        .containsEntry(
            "gallop.extent", group.getRowCount() + "," + (4 + group.getCompressedSize()));
    ColumnChunkMetaData ts = group.getColumns().get(3);
    assertThat(ts.getPrimitiveType().getPrimitiveTypeName()).isEqualTo(PrimitiveTypeName.INT64);
    assertThat(ts.getEncodings()).contains(Encoding.DELTA_BINARY_PACKED);
    assertThat(group.getColumns().get(4).hasDictionaryPage()).isTrue();
    assertThat(group.getColumns())
        .allMatch(chunk ->
            chunk.getColumnIndexReference() != null && chunk.getOffsetIndexReference() != null);
    Footers.edit(
        file,
        footer ->
            assertThat(footer.row_groups.get(0).sorting_columns)
                .containsExactly(
                    new SortingColumn(2, true, false), new SortingColumn(3, false, false)));
  }

  @Test
  void isNoLargerThanSparksFiles() {
    String query =
        "SELECT timestamp_seconds(pmod(xxhash64(id), 300000)) ts, pmod(hash(id), 8000) / 4D fare,"
            + " concat('name-', hash(id)) s FROM range(200000)";
    writer(query).option("sortBy", "ts").save(path);
    assertThat(bytesOf(directory)).isLessThan(bytesOf(table("stock", query + " ORDER BY ts")));
  }

  @Test
  void gallopsSortGivesSparksOrder() {
    assumeFalse(isBefore("4.0"), "Spark 3.5 has no collations");
    spark.conf().set(Oracle.TASK_MEMORY, "100k");
    spark.conf().set(Oracle.BATCH_SIZE, 500);
    spark.sql(
        "CREATE TABLE sorted (s STRING COLLATE UTF8_LCASE, d DOUBLE, a ARRAY<BIGINT>) USING gallop OPTIONS (sortBy 's, d') LOCATION '"
            + path
            + "'");
    String query =
        "SELECT array('b', 'A', NULL, 'é', '')[id % 5],"
            + " CASE id % 7 WHEN 0 THEN NULL WHEN 1 THEN double('NaN') ELSE hash(id) END, array(id)"
            + " FROM range(20000)";
    Oracle.Result insert = oracle.run("INSERT INTO sorted " + query, "auto");
    spark.sql("DROP TABLE sorted");
    SparkPlan write = ((CommandResultExec) insert.plan()).commandPhysicalPlan();
    assertThat(new Oracle.Result(List.of(), write).metric("GallopSort", "spillSize")).isPositive();
    assertHolds(query);
    assertSorted(directory, "s, d");
  }

  @Test
  @Tag("port")
  void saveModes() {
    writer(keys(0, 50)).option("sortBy", "k").save(path);
    assertThatThrownBy(() -> writer(keys(50, 60)).save(path))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("already exists");
    writer(keys(50, 60)).mode("ignore").save(path);
    assertHolds(keys(0, 50));

    writer(keys(50, 90)).mode("append").save(path);
    assertHolds(keys(0, 90));
    assertSorted(directory, "k");

    load()
        .where("k >= 20")
        .write()
        .format("gallop")
        .option("sortBy", "p, k DESC")
        .mode("overwrite")
        .save(path);
    assertHolds(keys(20, 90));
    assertSorted(directory, "p, k DESC");
    assertThat(contents(directory))
        .contains("_SUCCESS")
        .noneMatch(name -> name.contains("staging"));
  }

  @Test
  void anEmptyTableKeepsItsSchemaAndOrder() {
    writer(keys(0, 0)).option("sortBy", "k").save(path);
    assertThat(load().columns()).containsExactly("k", "p");
    writer(keys(0, 40)).mode("append").save(path);
    assertSorted(directory, "k");
  }

  @Test
  void anyColumnNameSurvivesInTheOrder() {
    String query = "SELECT 1 `null`, 2 `a``,b`, 3 `desc`";
    writer(query).option("sortBy", " `null` asc,`a``,b`desc nulls first, desc DESC ").save(path);
    writer(query).mode("append").save(path);
    assertThat(parquetFiles(directory))
        .extracting(file -> keyValues(file).get("gallop.sortBy"))
        .containsOnly("null, `a``,b` DESC NULLS FIRST, desc DESC");
  }

  @Test
  void aDynamicOverwriteWithoutPartitionsReplacesTheTable() {
    writer("SELECT 1 k").option("sortBy", "k").save(path);
    writer("SELECT 'a' j").option("partitionOverwriteMode", "dynamic").mode("overwrite").save(path);
    assertHolds("SELECT 'a'");
  }

  @Test
  void partitionsAreKeptAndOverwritten() {
    writer(keys(0, 60))
        .option("sortBy", "k")
        .partitionBy("p")
        .option("maxRecordsPerFile", 15)
        .save(path);
    assertThat(parquetFiles(directory.resolve("p=1"))).hasSize(2);
    writer(keys(60, 90)).mode("append").save(path);
    assertHolds(keys(0, 90));

    writer("SELECT 100L k, 1 p")
        .partitionBy("p")
        .option("partitionOverwriteMode", "dynamic")
        .mode("overwrite")
        .save(path);
    assertHolds("SELECT * FROM (" + keys(0, 90) + ") WHERE p <> 1 UNION ALL SELECT 100, 1");
    assertSorted(directory, "k");

    writer("SELECT 7L k, 2 p").partitionBy("p").mode("overwrite").save(path);
    assertHolds("SELECT 7, 2");
    assertThat(directory.resolve("p=0")).doesNotExist();
  }

  @Test
  void directoriesAreNamedAsSparkNamesThem() {
    String query =
        "SELECT s `_a=b`, timestamp_seconds(k % 2) ts, k FROM"
            + " VALUES ('', 1), (NULL, 3), ('x/y: 100%', 2), ('..', 4), ('', 5) t(s, k)";
    writer(query).partitionBy("`_a=b`", "ts").option("sortBy", "k").save(path);
    Path stock = TestSpark.newDirectory().resolve("t");
    spark.sql(query).write().partitionBy("_a=b", "ts").parquet(stock.toString());
    assertThat(contents(directory).stream().filter(name -> !name.contains("part-")))
        .containsExactlyElementsOf(
            contents(stock).stream().filter(name -> !name.contains("part-")).toList());
    writer(query).option("partitionOverwriteMode", "dynamic").mode("overwrite").save(path);
    assertHolds("SELECT * FROM parquet.`" + stock + "`");
  }

  @Test
  void aFlatColumnCannotBeAppendedToANestedOne() {
    writer("SELECT array(1) a").save(path);

    assertThatThrownBy(() -> writer("SELECT 1 a").mode("append").save(path))
        .hasMessageContaining("stored with a as ARRAY<INT>, but this write has INT");
    assertThat(spark.read().parquet(path).collectAsList()).hasSize(1);
  }

  @Test
  void aBadWriteFailsBeforeAnyJob() {
    writer(keys(0, 9)).option("sortBy", "k").partitionBy("p").save(path);
    List<String> before = contents(directory);
    int jobs = spark.sparkContext().dagScheduler().numTotalJobs();
    Map.of(
            "k DESC", "is sorted by 'k', but this write has sortBy 'k DESC'",
            "nope", "sortBy names the column nope, which is not among [k, p, m]",
            "k, K", "twice",
            "m", "has no order",
            "k + 1", "must be a list of top-level columns",
            "k,", "must be a list of top-level columns",
            ",k", "must be a list of top-level columns",
            "k LIMIT 1", "must be a list of top-level columns",
            "", "must be a list of top-level columns")
        .forEach((sortBy, message) ->
            assertThatThrownBy(() ->
                    writer("SELECT 1L k, 1 p, map(1, 1) m")
                        .option("sortBy", sortBy)
                        .mode("append")
                        .save(path))
                .hasMessageContaining(message));
    Map.of(
            "SELECT 1L j, 1 p", "The table's sortBy names the column k",
            "SELECT 1L k", "The table's partitioning names the column p",
            "SELECT '1' k, 1 p", "stored with k as BIGINT, but this write has STRING")
        .forEach((query, message) ->
            assertThatThrownBy(() -> writer(query).mode("append").save(path))
                .hasMessageContaining(message));
    assertThatThrownBy(() -> writer(keys(0, 9)).partitionBy("k").mode("append").save(path))
        .hasMessageContaining("is partitioned by [p], but this write has partitionBy [k]");
    assertThatThrownBy(
            () -> writer(keys(0, 9)).option("sortBy", "nope").mode("overwrite").save(path))
        .hasMessageContaining("nope");
    assertThatThrownBy(() -> writer(keys(0, 9)).save()).hasMessageContaining("none was given");
    assertThat(spark.sparkContext().dagScheduler().numTotalJobs()).isEqualTo(jobs);
    assertThat(contents(directory)).isEqualTo(before);
  }

  @Test
  void otherCodecsAreHonoured() {
    for (String codec : List.of("zstd", "gzip", "uncompressed")) {
      writer(keys(0, 500))
          .option("sortBy", "k")
          .option("compression", codec)
          .mode("overwrite")
          .save(path);
      assertThat(footer(parquetFiles(directory).get(0)).getBlocks().get(0).getColumns())
          .allMatch(chunk -> chunk.getCodec().name().equalsIgnoreCase(codec));
      assertHolds(keys(0, 500));
    }
  }

  private static long bytesOf(Path table) {
    return parquetFiles(table).stream().mapToLong(file -> file.toFile().length()).sum();
  }
}
