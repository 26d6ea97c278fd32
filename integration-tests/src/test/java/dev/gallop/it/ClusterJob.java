package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.datasource.sql.Scala;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.Utils;

/** What {@link StandaloneClusterTest} submits. Local mode hides state that only the driver has. */
public final class ClusterJob extends SparkTest {
  static final String SUCCESS = "Every join on the cluster gave Spark's rows";

  /** A task breaks at this row of its output. */
  private static final int BREAKING_ROW = 100;

  /** Takes a FROM clause whose left side is {@code l}. */
  private static final String CHECKSUM = "SELECT count(*), sum(hash(breaks(l.t), *)) FROM ";

  private static final String BAND = "r.t BETWEEN l.t - 9 AND l.t + 4";

  /** Tables {@code l} and {@code r} have the same rows under each suffix. */
  private static final String BY_TIME = "_by_time";

  private static final String BY_GROUP = "_by_group";
  private static final String UNORDERED = "_unordered";

  /**
   * @param stock the same query, as Spark can run it
   * @param plan words of Gallop's decision
   */
  private record Join(String query, String stock, String operator, String plan) {}

  /** The executor that deletes this file dies. */
  private final Path fuse;

  private final Map<String, List<String>> answers = new HashMap<>();

  private ClusterJob(SparkSession spark, Path clusterDirectory) {
    super(spark);
    this.fuse = clusterDirectory.resolve("fuse");
  }

  public static void main(String[] arguments) throws Exception {
    try (SparkSession spark =
        SparkSession.builder()
            .config("spark.log.level", "ERROR")
            .config("spark.sql.catalogImplementation", "in-memory")
            .config("spark.sql.warehouse.dir", TestSpark.newDirectory().toString())
            .config("spark.sql.autoBroadcastJoinThreshold", -1)
            .config("spark.sql.adaptive.coalescePartitions.enabled", false)
            .config("spark.shuffle.io.maxRetries", 0)
            .config("spark.unsafe.exceptionOnMemoryLeak", true)
            .getOrCreate()) {
      new ClusterJob(spark, Path.of(arguments[0])).run();
    }
    System.out.println(SUCCESS);
  }

  private void run() throws Exception {
    spark.udf().register("breaks", breaker(fuse.toString()), DataTypes.LongType);
    awaitExecutors();
    // Every join runs under both serializers. They share out the slow checks.
    boolean isKryo = SparkEnv.get().serializer() instanceof KryoSerializer;
    if (isKryo) {
      checkKeyPassAndSpills();
    }
    // Small batches make for several tasks.
    spark.conf().set(Oracle.BATCH_SIZE, 32);
    makeTables("l", "id * 7 t, id % 10 g, id % 101 v");
    makeTables("r", "id * 5 t, id % 11 g, string(id) s");
    if (!isKryo) {
      checkUnionOfBucketedJoins();
      checkOnCommonPool();
    }

    Join inPlace = equi(BY_TIME, "INNER", BY_TIME, "merged in place");
    Join shuffled = equi(UNORDERED, "FULL", UNORDERED, "shuffled in columns");
    Join swept = asOf("", BY_TIME, "l.g = r.g", "swept in place");
    Join byRanges = range("", UNORDERED, "LEFT", BAND, "shuffled by ranges");
    List.of(
            inPlace,
            equi(BY_TIME, "RIGHT", BY_TIME, "merged in place"),
            equi(BY_TIME, "SEMI", BY_TIME, "merged in place"),
            equi(UNORDERED, "LEFT", BY_TIME, "merged in place"),
            equi(UNORDERED, "ANTI", UNORDERED, "shuffled in columns"),
            shuffled,
            swept,
            asOf("", UNORDERED, "true", "shuffled by ranges of time"),
            asOf("", BY_GROUP, "l.g = r.g", "merged in place"),
            asOf("", UNORDERED, "l.g = r.g", "shuffled by key"),
            asOf("/*+ BROADCAST(l) */", UNORDERED, "l.g = r.g", "the left side is broadcast"),
            asOf("/*+ BROADCAST(r) */", UNORDERED, "l.g = r.g", "the right side is broadcast"),
            byRanges,
            range("", BY_TIME, "INNER", BAND, "sliding window"),
            range("", UNORDERED, "FULL", BAND + " AND l.g = r.g", "shuffled by the keys"),
            range("/*+ BROADCAST(r) */", BY_TIME, "SEMI", BAND, "broadcast"),
            range("/*+ BROADCAST(r) */", UNORDERED, "LEFT", BAND, "broadcast"),
            same(
                CHECKSUM + "l_unordered l LEFT JOIN r_unordered r ON l.t > r.t * 20 AND v < r.g",
                "GallopIEJoin",
                "shuffled by ranges"))
        .forEach(this::check);

    for (Join join : isKryo ? List.of(inPlace, byRanges) : List.of(shuffled, swept)) {
      checkLosingAnExecutor(join);
    }
  }

  /** Passes values through, but fails each task's first attempt in the middle. */
  private static UDF1<Long, Long> breaker(String fuse) {
    AtomicInteger rowsOfTask = new AtomicInteger();
    return value -> {
      if (rowsOfTask.incrementAndGet() == BREAKING_ROW && TaskContext.get().attemptNumber() == 0) {
        if (Files.deleteIfExists(Path.of(fuse))) {
          // As abrupt as SIGKILL: no shutdown hook runs.
          Runtime.getRuntime().halt(137);
        }
        throw new IllegalStateException("The first attempt fails");
      }
      return value;
    };
  }

  private void makeTables(String name, String columns) {
    Dataset<Row> rows = spark.sql("SELECT " + columns + " FROM range(0, 3000, 1, 4)");
    rows.createOrReplaceTempView(name + UNORDERED);
    Map.of(BY_TIME, "t", BY_GROUP, "g, t")
        .forEach((suffix, order) -> {
          String path = TestSpark.newDirectory().resolve("table").toString();
          rows.write().format("gallop").options(pagesOf(100)).option("sortBy", order).save(path);
          spark.read().format("gallop").load(path).createOrReplaceTempView(name + suffix);
        });
  }

  private static Join equi(String left, String type, String right, String plan) {
    String from = "l%s l %s JOIN r%s r ON l.t = r.t AND v > r.g".formatted(left, type, right);
    return same(CHECKSUM + from, "GallopMergeJoin", plan);
  }

  private static Join range(String hint, String layout, String type, String on, String plan) {
    String from = "l%s l %s JOIN r%s r ON %s".formatted(layout, type, layout, on);
    return same(CHECKSUM.replace("SELECT", "SELECT " + hint) + from, "GallopRangeJoin", plan);
  }

  private static Join same(String query, String operator, String plan) {
    return new Join(query, query.replace("breaks(l.t)", "l.t"), operator, plan);
  }

  private static Join asOf(String hint, String layout, String on, String plan) {
    return new Join(
        "SELECT %s breaks(l.t), s FROM l%s l ASOF JOIN r%s r MATCH_CONDITION (l.t >= r.t) ON %s"
            .formatted(hint, layout, layout, on),
        "SELECT /*+ BROADCAST(r) */ l.t, max_by(s, r.t) FROM l_unordered l JOIN r_unordered r"
            + " ON l.t >= r.t AND %s GROUP BY l.t".formatted(on),
        "GallopAsOfJoin",
        plan);
  }

  private void check(Join join) {
    List<String> expected =
        answers.computeIfAbsent(join.stock, query -> oracle.run(query, "off").rows());
    Oracle.Result result = oracle.run(join.query, "force");
    assertThat(result.decisions().toString()).as(join.query).contains(join.plan);
    assertThat(result.names()).as(join.query).contains(join.operator);
    assertThat(result.rows()).as(join.query).isEqualTo(expected);
  }

  private void checkLosingAnExecutor(Join join) throws IOException {
    List<String> before = awaitExecutors();
    Files.createFile(fuse);
    check(join);
    assertThat(fuse).doesNotExist();
    assertThat(executors()).filteredOn(before::contains).hasSize(1);
  }

  private List<String> awaitExecutors() {
    while (executors().size() < 2) {
      LockSupport.parkNanos(100_000_000);
    }
    return executors();
  }

  private List<String> executors() {
    return Scala.list(spark.sparkContext().getExecutorIds());
  }

  /** Over a million timestamps without statistics, a nested payload, and subqueries. */
  private void checkKeyPassAndSpills() {
    partitionedTable(
        "a",
        "p",
        "SELECT timestamp_seconds(id) k, id % 1000 v, array(id) n, id % 2 p"
            + " FROM range(0, 1100000, 1, 1) SORT BY p, k");
    table(
        "b", "SELECT timestamp_seconds(id DIV 2 * 50) k, string(id) s FROM range(0, 44000, 1, 1)");
    Oracle.Result result =
        oracle.check(
            "SELECT p, count(*), sum(hash(n, s)) FROM a RIGHT JOIN b ON a.k = b.k AND v > length(s)"
                + " AND v < (SELECT count(*) / 50 FROM b) AND p <= (SELECT max(length(s)) FROM b)"
                + " GROUP BY p",
            List.of(Map.of(Oracle.TASK_MEMORY, "0")));
    assertThat(result.spilled()).isPositive();
    assertThat(spillFiles(fuse.getParent().toFile())).isEmpty();
  }

  /** Unlike {@code Files.walk}, this does not mind that Spark deletes other files meanwhile. */
  private static Stream<File> spillFiles(File file) {
    File[] children = file.listFiles();
    return children == null
        ? Stream.of(file).filter(found -> found.getName().startsWith("temp_local"))
        : Stream.of(children).flatMap(ClusterJob::spillFiles);
  }

  /** On Spark 4.1.2, a union of batches reports a partitioning that it does not keep. */
  private void checkUnionOfBucketedJoins() {
    spark.range(0, 8, 1, 1).write().bucketBy(2, "id").sortBy("id").saveAsTable("buckets");
    String join = "SELECT id FROM buckets a JOIN buckets b USING (id)";
    Oracle.Result result =
        oracle.check(
            "SELECT id, count(*) FROM (" + join + " UNION ALL " + join + ") GROUP BY id",
            List.of(Map.of(Oracle.ADAPTIVE, "false"), Map.of(Oracle.ADAPTIVE, "true")));
    assertThat(result.rows()).hasSize(8);
  }

  private void checkOnCommonPool() throws Exception {
    String query = "SELECT sum(hash(*)) FROM l_unordered l LEFT JOIN r_unordered r ON " + BAND;
    Dataset<Row> planned = spark.sql(query);
    assertThat(planned.queryExecution().executedPlan().toString()).contains("GallopRangeJoin");
    FutureTask<List<Row>> collecting =
        new FutureTask<>(() -> {
          assertThat(Utils.classIsLoadable("dev.gallop.GallopExtensions")).isFalse();
          return planned.collectAsList();
        });
    ForkJoinPool.commonPool().execute(collecting);
    assertThat(collecting.get())
        .isEqualTo(oracle.with(Map.of(Oracle.MODE, "off"), () -> spark.sql(query).collectAsList()));
  }
}
