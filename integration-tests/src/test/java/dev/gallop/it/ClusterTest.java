package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two executor processes, since local mode hides state that exists only on the driver. */
final class ClusterTest extends SparkTest {
  ClusterTest() throws IOException {
    super(cluster());
  }

  private static SparkSession cluster() throws IOException {
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    return TestSpark.builder()
        .master("local-cluster[2,1,1024]")
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config("spark.scheduler.minRegisteredResourcesRatio", 1)
        .config("spark.cores.max", 2)
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config("spark.io.encryption.enabled", true)
        .getOrCreate();
  }

  @AfterEach
  void stop() {
    spark.stop();
  }

  @Test
  void joinsOnExecutors() {
    partitionedTable(
        "l",
        "p",
        "SELECT timestamp_seconds(id) k, id % 1000 v, array(id) a, id % 2 p FROM range(0, 1100000, 1, 1) SORT BY p, k");
    table(
        "r", "SELECT timestamp_seconds(id DIV 2 * 50) k, string(id) s FROM range(0, 44000, 1, 1)");
    Oracle.Result result =
        oracle.check(
            "SELECT p, count(*), sum(hash(a, s)) FROM l RIGHT JOIN r ON l.k = r.k AND v > length(s)"
                + " AND v < (SELECT count(*) / 50 FROM r) AND p <= (SELECT max(length(s)) FROM r) GROUP BY p",
            List.of(Map.of(), Map.of(Oracle.TASK_MEMORY, "0")));
    assertThat(spark.sparkContext().getExecutorIds().size()).isEqualTo(2);
    assertThat(result.spilled()).isPositive();

    checkShuffledJoinsUnderRetry();
    checkOtherJoinsUnderRetry();
  }

  private void checkOtherJoinsUnderRetry() {
    Path directory = TestSpark.newDirectory().resolve("table");
    spark
        .sql("SELECT id * 70 t, id % 3 g FROM range(300)")
        .write()
        .format("gallop")
        .option("sortBy", "t")
        .save(directory.toString());
    spark.read().format("gallop").load(directory.toString()).createOrReplaceTempView("q");
    String sum = "SELECT count(*), sum(hash(flaky(v), t)) FROM ";
    Map<String, String> joins =
        Map.of(
            sum + "a FULL JOIN q ON v BETWEEN t AND t + 9", "GallopRangeJoin",
            sum + "a LEFT JOIN q ON v < t AND k % 5 > g + 2", "GallopIEJoin",
            sum + "(SELECT v, max(t) t FROM a JOIN q ON v % 3 = g AND t <= v GROUP BY v)",
                "GallopAsOfJoin");
    joins.forEach(
        (query, node) ->
            oracle.check(
                query,
                List.of(Map.of(), Map.of("spark.sql.autoBroadcastJoinThreshold", "-1")),
                result -> assertThat(result.names()).as("%s", result.decisions()).contains(node)));
  }

  /** Part of the one test, since the cluster takes longer to start than its queries take. */
  private void checkShuffledJoinsUnderRetry() {
    UDF1<Long, Long> failsOnce =
        value -> {
          if (value != null && value % 5000 == 4999 && TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("the first attempt fails");
          }
          return value;
        };
    spark.udf().register("flaky", failsOnce, DataTypes.LongType);
    table("a", "SELECT xxhash64(id) k, id v FROM range(0, 20000, 1, 1)");
    table("b", "SELECT xxhash64(id) k, string(id) s FROM range(0, 20000, 1, 1) SORT BY k");
    for (String right : List.of("b", "(SELECT * FROM b LIMIT 50000) b")) {
      oracle.check(
          "SELECT count(*), sum(hash(flaky(v), s)) FROM (SELECT k, flaky(v) v FROM a) a LEFT JOIN "
              + right
              + " USING (k)",
          List.of(Map.of()),
          result -> assertThat(result.belowJoin()).contains("GallopExchange"));
    }
  }
}
