package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.asof.AsOf;
import dev.gallop.core.asof.Direction;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;

/** Random as-of joins under every plan, against a loop over all pairs and against DuckDB. */
class AsOfRandomTest extends AsOfTest {
  private static final int FIRST_SEED = Integer.getInteger("gallop.firstSeed", 0);
  private static final int SEEDS = Integer.getInteger("gallop.seeds", 9);
  private static final int QUERIES = 3;

  /** How the tables are written, and what plan that should give. */
  private enum Storage {
    BY_KEY("k, t", "merged in place"),
    BY_TIME("t", "swept in place"),
    LATE_ROWS("t + v * 2", "swept in place"),
    BUCKETS("k, t", "buckets"),
    LEFT_MOVES("t", "only the left side is shuffled"),
    HASHED("hash(id)", "shuffled by key"),
    SLICED("hash(id)", "shuffled by ranges of time"),
    BROADCAST_RIGHT("hash(id)", "right side is broadcast"),
    BROADCAST_LEFT("hash(id)", "left side is broadcast");

    final String order;
    final String strategy;

    Storage(String order, String strategy) {
      this.order = order;
      this.strategy = strategy;
    }
  }

  private record Tick(long id, Object key, Long time, long value) {}

  /** A tolerance of -1 is none. With {@code compares}, ON also has {@code l.v < r.v}. */
  private record Query(
      Direction direction,
      boolean exact,
      boolean left,
      String equality,
      int tolerance,
      boolean compares,
      boolean filters,
      boolean ties) {}

  @Test
  void randomJoins() throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        check(seed, duck);
      }
    }
  }

  private void check(int seed, Connection duck) throws SQLException {
    Random random = new Random(seed * 7919L);
    Storage storage = List.of(Storage.values()).get(seed % Storage.values().length);
    String key = random.nextBoolean() ? "concat('k', %s)" : "%s";
    Path leftFiles = write("l", 300, key, storage, random);
    Path rightFiles = write("r", 700, key, storage, random);
    List<Tick> left = read("l");
    List<Tick> right = read("r");
    for (int i = 0; i < QUERIES; i++) {
      Query query = randomQuery(storage, random);
      boolean spills = random.nextInt(4) == 0;
      spark.conf().set(Oracle.BATCH_SIZE, List.of(1, 2, 4, 4096).get(random.nextInt(4)));
      spark.conf().set(Oracle.ADAPTIVE, random.nextBoolean());
      spark.conf().set(Oracle.TASK_MEMORY, spills ? "1k" : "1g");
      spark.conf().set("spark.sql.files.maxPartitionBytes", random.nextBoolean() ? "4k" : "128m");
      spark.conf().set(BROADCAST, -1);
      boolean keepsTies = query.ties || (!spills && storage.compareTo(Storage.HASHED) < 0);
      String sql = sql(query, storage, keepsTies ? "id" : "t");
      List<String> rows =
          run(sql, query.equality.isEmpty() && storage != Storage.SLICED ? "" : storage.strategy)
              .rows();
      assertThat(rows)
          .as("seed %d: %s", seed, query)
          .isEqualTo(expected(query, left, right, keepsTies));
    }
    Direction direction = random.nextBoolean() ? Direction.BACKWARD : Direction.FORWARD;
    Query plain =
        new Query(
            direction, random.nextBoolean(), random.nextBoolean(), "=", -1, false, false, false);
    assertThat(rows(sql(plain, storage, "t")))
        .as("seed %d: %s", seed, plain)
        .isEqualTo(duckRows(duck, plain, leftFiles, rightFiles));
  }

  private static Query randomQuery(Storage storage, Random random) {
    Direction direction = List.of(Direction.values()).get(random.nextInt(3));
    boolean isSql = direction != Direction.NEAREST;
    boolean mayCompare =
        isSql && !storage.order.startsWith("t") && storage != Storage.BROADCAST_LEFT;
    boolean hasKey =
        storage != Storage.SLICED && (storage != Storage.BY_TIME || random.nextInt(3) > 0);
    return new Query(
        direction,
        random.nextBoolean(),
        random.nextBoolean(),
        !hasKey ? "" : isSql && random.nextInt(3) == 0 ? "<=>" : "=",
        random.nextBoolean() ? random.nextInt(20) : -1,
        mayCompare && random.nextInt(3) == 0,
        random.nextInt(3) == 0,
        isSql && random.nextInt(4) == 0);
  }

  /** Keys 0 and 1 have rows only at the start and at the end. */
  private Path write(String name, int rows, String key, Storage storage, Random random) {
    int salt = random.nextInt(1000);
    String nulls = random.nextBoolean() ? "id % 41 = 7" : "false";
    String group =
        name.equals("r")
            ? "CASE WHEN t < 5 THEN 0 WHEN t > 394 THEN 1 ELSE 2 + g % 5 END"
            : "g % 8";
    Dataset<Row> table =
        spark.sql(
            "SELECT id, IF(%s, NULL, %s) k, IF(%s, NULL, t) t, pmod(xxhash64(id, 1), 6) v FROM (SELECT id, pmod(xxhash64(id, %d), 400) t, pmod(xxhash64(id, %d, 0), 1000) g FROM range(0, %d, 1, 1))"
                .formatted(nulls, key.formatted(group), nulls.replace('7', '9'), salt, salt, rows));
    table =
        table
            .sortWithinPartitions(
                Arrays.stream(storage.order.split(", "))
                    .map(functions::expr)
                    .toArray(Column[]::new))
            .withColumn("id", functions.monotonically_increasing_id());
    Path directory = TestSpark.newDirectory();
    var writer =
        table
            .write()
            .mode("overwrite")
            .options(pagesOf(25))
            .option("parquet.page.size.row.check.min", 1)
            .option("maxRecordsPerFile", 250);
    if (storage == Storage.BUCKETS) {
      String stored = "asof_" + name;
      writer
          .bucketBy(3, "k")
          .sortBy("k", "t", "id")
          .option("path", directory.toString())
          .saveAsTable(stored);
      spark.table(stored).createOrReplaceTempView(name);
    } else {
      writer.parquet(directory.toString());
      view(name, directory);
    }
    if (storage == Storage.LEFT_MOVES && name.equals("l")) {
      spark.table(name).repartition(2).createOrReplaceTempView(name);
    }
    return directory;
  }

  private List<Tick> read(String name) {
    return spark.sql("SELECT id, k, t, v FROM " + name).collectAsList().stream()
        .map(row -> new Tick(row.getLong(0), row.get(1), (Long) row.get(2), row.getLong(3)))
        .toList();
  }

  private String sql(Query query, Storage storage, String shown) {
    String left =
        storage == Storage.BROADCAST_LEFT
            ? "(SELECT /*+ BROADCAST */ * FROM l)"
            : "(SELECT * FROM l)";
    String right =
        "(SELECT %s * FROM r WHERE %s)"
            .formatted(
                storage == Storage.BROADCAST_RIGHT ? "/*+ BROADCAST */" : "",
                query.filters ? "t % 100 > 60 OR t < 5" : "true");
    if (query.direction == Direction.NEAREST) {
      AsOf join =
          AsOf.of(spark.sql(left), spark.sql(right).withColumn("shown", functions.col(shown)))
              .on("t")
              .nearest();
      join = query.equality.isEmpty() ? join : join.by("k");
      join = query.exact ? join : join.withoutExactMatches();
      join = query.tolerance < 0 ? join : join.tolerance(query.tolerance);
      (query.left ? join.leftJoin() : join.innerJoin()).createOrReplaceTempView("joined");
      return "SELECT id, shown FROM joined";
    }
    String on =
        (query.equality.isEmpty() ? "true" : "l.k " + query.equality + " r.k")
            + (query.tolerance < 0 ? "" : " AND abs(l.t - r.t) <= " + query.tolerance)
            + (query.compares ? " AND l.v < r.v" : "");
    String sides =
        left
            + " l "
            + (query.left ? "LEFT " : "")
            + (query.ties ? "" : "ASOF ")
            + "JOIN "
            + right
            + " r ";
    if (query.ties) {
      return "SELECT id, shown FROM (SELECT l.id, r.id shown, rank() OVER (PARTITION BY l.id ORDER BY r.t %s) n FROM %s ON %s AND %s) WHERE n = 1"
          .formatted(query.direction.looksBack() ? "DESC" : "", sides, match(query), on);
    }
    return "SELECT l.id, r.%s FROM %s MATCH_CONDITION (%s) ON %s"
        .formatted(shown, sides, match(query), on);
  }

  private static String match(Query query) {
    return "l.t " + (query.direction.looksBack() ? ">" : "<") + (query.exact ? "=" : "") + " r.t";
  }

  private static List<String> expected(
      Query query, List<Tick> left, List<Tick> right, boolean showsIds) {
    List<String> rows = new ArrayList<>();
    for (Tick own : left) {
      List<Tick> matches =
          right.stream()
              .filter(other -> matches(query, own, other))
              .sorted(
                  Comparator.<Tick>comparingLong(other -> Math.abs(own.time - other.time))
                      .thenComparingLong(Tick::time)
                      .thenComparingLong(other ->
                          query.direction.looksBack() && other.time <= own.time
                              ? -other.id
                              : other.id))
              .toList();
      matches.stream()
          .filter(other ->
              query.ties ? other.time.equals(matches.get(0).time) : other.equals(matches.get(0)))
          .forEach(
              other -> rows.add("(" + own.id + "," + (showsIds ? other.id : other.time) + ")"));
      if (matches.isEmpty() && query.left) {
        rows.add("(" + own.id + ",null)");
      }
    }
    return rows.stream().sorted().toList();
  }

  private static boolean matches(Query query, Tick own, Tick other) {
    if (own.time == null || other.time == null) {
      return false;
    }
    long gap = other.time - own.time;
    return (query.equality.isEmpty()
            || (Objects.equals(own.key, other.key)
                && (own.key != null || query.equality.equals("<=>"))))
        && (gap == 0
            ? query.exact
            : gap < 0 ? query.direction.looksBack() : query.direction.looksAhead())
        && (query.tolerance < 0 || Math.abs(gap) <= query.tolerance)
        && (!query.compares || own.value < other.value)
        && (!query.filters || other.time % 100 > 60 || other.time < 5);
  }

  private static List<String> duckRows(Connection duck, Query query, Path left, Path right)
      throws SQLException {
    String sql =
        "SELECT l.id, r.t FROM '%s/*.parquet' l ASOF %s JOIN '%s/*.parquet' r ON l.k = r.k AND %s"
            .formatted(left, query.left ? "LEFT" : "", right, match(query));
    List<String> rows = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        rows.add("(" + result.getObject(1) + "," + result.getObject(2) + ")");
      }
    }
    return rows.stream().sorted().toList();
  }
}
