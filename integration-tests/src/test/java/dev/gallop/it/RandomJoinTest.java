package dev.gallop.it;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded differential tests over join type, key type, layout and batch size. To search further, set
 * the system properties {@code gallop.firstSeed} and {@code gallop.seeds}.
 */
final class RandomJoinTest extends SparkTest {
  /**
   * Each turns the integer {@code n}, from -60 to 60, into a key of one type, keeping its order.
   */
  private static final List<String> KEYS =
      List.of(
          "n > 0",
          "tinyint(n)",
          "smallint(n * 500)",
          "int(n)",
          "CASE WHEN n < -55 THEN -9223372036854775808 + (n + 60) WHEN n > 55 THEN 9223372036854775807 - (60 - n) ELSE n END",
          "n * 1000000007",
          "float(CASE WHEN n > 55 THEN 'NaN' WHEN n = 0 THEN '-0.0' WHEN n = 1 THEN '0.0' ELSE string(n / 4) END)",
          "double(CASE WHEN n > 55 THEN 'NaN' WHEN n < -55 THEN '-Inf' WHEN n = 0 THEN '-0.0' WHEN n = 1 THEN '0.0' ELSE string(n / 4) END)",
          "CAST(n / 4 AS DECIMAL(7, 2))",
          "CAST(n * 1000000007 AS DECIMAL(18, 3))",
          "CAST(n AS DECIMAL(3, 0)) * 1234567890123456789012345.5",
          "IF(n < -55, '', concat(lpad(string(n + 60), 3, '0'), 'é'))",
          "concat(repeat('long common prefix ', 5), lpad(string(n + 60), 3, '0'))",
          "concat(X'FF', unhex(lpad(hex((n + 60) DIV 3), 2, '0')), binary(repeat(char(0), int(n + 60) % 3)))",
          "date_add(DATE'1970-01-01', int(n * 50))",
          "timestamp_micros(n * 86400123456)",
          "CAST(timestamp_seconds(n * 100000) AS TIMESTAMP_NTZ)",
          "make_ym_interval(0, int(n))",
          "make_dt_interval(int(n))");

  private static final List<String> JOINS =
      List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "EXISTS");

  /** How a table's rows are spread over files, and ordered inside each. */
  private enum Layout {
    SORTED("id * %d DIV %d", "n, m"),
    BY_PREFIX("id * %d DIV %d", "n"),
    OVERLAPPING("pmod(hash(id), %d) + 0 * %d", "n, m"),
    DESCENDING("id * %d DIV %d", "n DESC NULLS LAST"),
    LATE_ROWS("id * %d DIV %d", "id + IF(id % 11 = 0, 25, 0)"),
    UNORDERED("pmod(hash(id), %d) + 0 * %d", "hash(id, 1)");

    private final String file;
    private final String order;

    Layout(String file, String order) {
      this.file = file;
      this.order = order;
    }
  }

  static IntStream seeds() {
    int first = Integer.getInteger("gallop.firstSeed", 0);
    return IntStream.range(first, first + Integer.getInteger("gallop.seeds", 2 * KEYS.size()));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesSparksRows(int seed) {
    Random random = new Random(seed * 7919L);
    String key = KEYS.get(seed % KEYS.size());
    String second = pick(random, KEYS);
    spark
        .conf()
        .set(
            "spark.sql.parquet.outputTimestampType",
            pick(random, List.of("INT96", "TIMESTAMP_MICROS")));

    writeTable("l", key, second, random);
    writeTable("r", key, second, random);
    List<String> joins = new ArrayList<>(JOINS);
    Collections.shuffle(joins, random);
    for (String join : joins.subList(0, 4)) {
      oracle.check(query(join, random), List.of(settings(random)), Oracle.Result::assertMerged);
    }
  }

  private void writeTable(String name, String key, String second, Random random) {
    int rows = pick(random, List.of(3, 40, 150, 400));
    int salt = random.nextInt(1000);
    int span = pick(random, List.of(4, 40, 120, 120));
    int start = -60 + random.nextInt(121 - span);
    String nulls = pick(random, List.of("false", "false", "pmod(hash(id, 2), 9) = 0", "id < 30"));
    Layout layout = pick(random, List.of(Layout.values()));
    String numbers =
        String.format(
            "SELECT id, IF(%s, NULL, %d + id * %d DIV %d) n, nullif(pmod(hash(id, %d), 4), 3) * 30L m FROM range(%d)",
            nulls, start, span, rows, salt, rows);
    String version = pick(random, List.of("v1", "v2"));
    if (version.equals("v2")) {
      // The oracle's vectorized reader garbles some of these small DELTA_BYTE_ARRAY pages.
      spark.conf().set("spark.sql.parquet.enableVectorizedReader", false);
    }
    Path directory = TestSpark.newDirectory();
    spark
        .sql(
            String.format(
                "SELECT IF(n IS NULL, NULL, %s) k, IF(m IS NULL, NULL, %s) k2, nullif(pmod(hash(id, %d), 10), 9) v,"
                    + " IF(id %% 7 = 0, NULL, concat('%s', id)) s, array(id, NULL) a, %s file"
                    + " FROM (SELECT /*+ COALESCE(1) */ * FROM (%s)) SORT BY file, %s",
                key,
                second.replaceAll("\\bn\\b", "m"),
                salt + 1,
                name,
                String.format(layout.file, 1 + random.nextInt(4), rows),
                numbers,
                layout.order))
        .write()
        .options(pagesOf(pick(random, List.of(3, 17, 20000))))
        .option("parquet.block.size", pick(random, List.of(1, 1 << 27)))
        .option("parquet.enable.dictionary", random.nextBoolean())
        .option("parquet.writer.version", version)
        .option("compression", pick(random, List.of("snappy", "zstd", "gzip", "none")))
        .partitionBy("file")
        .mode("append")
        .parquet(directory.toString());
    view(name, directory);
  }

  private static String query(String join, Random random) {
    List<String> conjuncts = new ArrayList<>(List.of("l.k " + equality(random) + " r.k"));
    if (random.nextInt(3) == 0) {
      conjuncts.add(random.nextInt(2), "l.k2 " + equality(random) + " r.k2");
    }
    if (random.nextBoolean()) {
      conjuncts.add(
          pick(
              random,
              List.of("l.v < r.v", "(l.v + r.v) % 3 = 0", "l.v > 2 AND length(l.s) <> r.v")));
    }
    String on = String.join(" AND ", conjuncts);
    String left = side("l", random);
    String right = side("r", random);
    if (join.equals("EXISTS")) {
      return "SELECT * FROM "
          + left
          + " WHERE v = 1 OR EXISTS (SELECT 1 FROM "
          + right
          + " WHERE "
          + on
          + ")";
    }
    return "SELECT * FROM " + left + " " + join + " JOIN " + right + " ON " + on;
  }

  private static String side(String table, Random random) {
    String columns = pick(random, List.of("v, s", "v, s, file", "v, s, a", "v + 1 v, upper(s) s"));
    String filter =
        pick(random, List.of("true", "true", "v > 3", "v IN (1, 2, 5) AND s LIKE '%1%'"));
    return "(SELECT k, k2, " + columns + " FROM " + table + " WHERE " + filter + ") " + table;
  }

  private static String equality(Random random) {
    return random.nextInt(4) == 0 ? "<=>" : "=";
  }

  private static Map<String, String> settings(Random random) {
    return Map.of(
        Oracle.BATCH_SIZE,
        pick(random, List.of("1", "2", "7", "8", "9", "63", "64", "65", "4096")),
        Oracle.ADAPTIVE,
        pick(random, List.of("true", "false")),
        Oracle.TASK_MEMORY,
        pick(random, List.of("0", "2k", "1g", "1g")),
        "spark.sql.files.maxPartitionBytes",
        pick(random, List.of("2k", "128m")));
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
