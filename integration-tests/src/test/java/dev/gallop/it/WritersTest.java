package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files from other writers give what Spark reads from them, as payload and as keys. */
final class WritersTest extends SparkTest {
  private static final Path PROJECT = Path.of(System.getProperty("gallop.root"));
  private static final Path PUBLIC_FILES = PROJECT.resolve("../shared/parquet-testing");

  /** Enough to meet every key type of a file, without a query of a hundred joins. */
  private static final int MAX_KEYS = 24;

  static List<Path> pythonFiles() {
    return parquetFiles(PROJECT.resolve("integration-tests/src/test/resources/writers"));
  }

  @ParameterizedTest
  @MethodSource("pythonFiles")
  void pyarrowAndPolars(Path file) {
    // Spark's vectorized reader lacks BYTE_STREAM_SPLIT.
    spark
        .conf()
        .set("spark.sql.parquet.enableVectorizedReader", !file.toString().contains("delta"));
    view("t", file);
    checkEveryColumn();
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    oracle.checkAuto("SELECT * FROM t a FULL JOIN t b USING (k)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"COMPRESSION snappy", "PARQUET_VERSION v2, COMPRESSION lz4"})
  void duckDb(String options) throws SQLException {
    Path file = TestSpark.newDirectory().resolve("duck.parquet");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "COPY (SELECT i // 2 k, nullif(i % 100, 7)::UTINYINT u8, (i * 400000)::UINTEGER u32,"
              + " (i::HUGEINT * 1800000000000000)::UBIGINT u64, (i - 5000)::DECIMAL(30, 4) wide,"
              + " (i / 8)::DECIMAL(9, 3) narrow, 'key-' || lpad(i::VARCHAR, 5, '0') s, i % 3 = 0 flag,"
              + " DATE '2020-01-01' + i::INT d, TIMESTAMP '2020-01-01' + INTERVAL (i) SECOND ts,"
              + " (i % 50) / 2 f, [i, NULL] list FROM range(10000) t(i))"
              + (" TO '" + file + "' (ROW_GROUP_SIZE 2048, " + options + ")"));
    }
    spark.conf().set("spark.sql.parquet.enableVectorizedReader", !options.contains("v2"));
    view("t", file);
    checkEveryColumn();
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    oracle.checkAuto("SELECT * FROM t a JOIN t b USING (k)");
  }

  @TestFactory
  Stream<DynamicTest> parquetTesting() {
    assumeTrue(Files.isDirectory(PUBLIC_FILES), "apache/parquet-testing is not beside the project");
    return parquetFiles(PUBLIC_FILES).stream()
        .map(file ->
            DynamicTest.dynamicTest(
                file.getFileName().toString(),
                () -> {
                  assumeTrue(sparkReads(file), "Spark cannot read it");
                  checkEveryColumn();
                }));
  }

  private boolean sparkReads(Path file) {
    try {
      view("t", file);
      oracle.run("SELECT hash(" + allColumns("t") + ") FROM t", "off");
      // Spark fails on a file with an empty row group as soon as it has a filter to push.
      spark.conf().set("spark.sql.parquet.filterPushdown", !spark.table("t").isEmpty());
      return true;
    } catch (Exception unreadable) {
      return false;
    }
  }

  /** Joins the view {@code t} on each atomic column, with all columns as payload at least once. */
  private void checkEveryColumn() {
    List<String> joins = new ArrayList<>();
    for (StructField field : spark.table("t").schema().fields()) {
      if (!field.dataType().typeName().matches("array|map|struct|void")
          && joins.size() < MAX_KEYS) {
        String key = "`" + field.name() + "`";
        joins.add(
            String.format(
                "SELECT %d, hash(a.%s) FROM t a SEMI JOIN t b ON a.%2$s = b.%2$s",
                joins.size(), key));
      }
    }
    // A constant key would be optimized away, and some files have only nested columns.
    table("one", "SELECT true k");
    String first = "`" + spark.table("t").columns()[0] + "`";
    joins.add(
        "SELECT -1, hash("
            + allColumns("a")
            + ") FROM t a LEFT JOIN one ON (a."
            + first
            + " IS NULL) = one.k");
    Oracle.Result result =
        oracle.with(
            Map.of("spark.sql.codegen.wholeStage", "false", Oracle.ADAPTIVE, "false"),
            () ->
                oracle.check(
                    String.join(" UNION ALL ", joins),
                    List.of(Map.of(Oracle.BATCH_SIZE, "100")),
                    Oracle.Result::assertMerged));
    assertThat(result.nodes("GallopMergeJoin")).as("%s", result.decisions()).hasSameSizeAs(joins);
  }

  private String allColumns(String table) {
    spark.conf().set("spark.sql.legacy.allowHashOnMapType", true);
    return Stream.of(spark.table("t").columns())
        .map(column -> table + ".`" + column + "`")
        .collect(Collectors.joining(", "));
  }
}
