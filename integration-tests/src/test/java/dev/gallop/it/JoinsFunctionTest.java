package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.ExplainMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code gallop_joins()} with the UI disabled, and the statements that it advises. */
final class JoinsFunctionTest extends SparkTest {
  private static final String REDACTION = "spark.sql.redaction.string.regex";
  private static final String SHUFFLED_ROWS =
      "SELECT id * 7919 % 20000 `order`, int(id % 2) day FROM range(0, 20000, 1, 1)";

  @BeforeEach
  void makeOrderedTable() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    spark.conf().set("parquet.page.row.count.limit", 200);
    table("l", "SELECT id k, int(id % 2) day FROM range(0, 20000, 1, 1)");
    spark.sql("CREATE DATABASE advice");
    spark.sql("USE advice");
  }

  @AfterEach
  void dropCopies() {
    spark.sql("DROP DATABASE advice CASCADE");
  }

  @Test
  void aRedactedPathIsNotGivenAwayByNamesMadeFromIt() {
    String path = TestSpark.newDirectory().resolve("acme-17").toString();
    spark.sql("SELECT hash(id) k FROM range(0, 5000, 1, 1)").write().parquet(path);
    spark.read().parquet(path).createOrReplaceTempView("t");
    spark.conf().set(REDACTION, "/acme-\\d+");
    Oracle.Result result = oracle.run("SELECT count(*) FROM t JOIN t u USING (k)", "force");
    assertThat(result.decisions().toString() + spark.sql("FROM gallop_joins() SELECT *").first())
        .contains("are not in order of k", "(redacted)")
        .doesNotContain("acme");
  }

  @Test
  @Tag("port")
  void aRedactedTableIsNotGivenAwayByTheStatementThatCopiesIt() {
    spark.sql(SHUFFLED_ROWS).write().saveAsTable("payroll");
    spark.conf().set(REDACTION, "spark_catalog\\.advice\\.payroll");
    String query = "SELECT count(*) FROM l JOIN payroll ON k = `order`";
    spark.sql(query).collect();
    String explained = spark.sql("EXPLAIN " + query).first().getString(0);
    assertThat(
            List.of(explained.substring(explained.indexOf("(Gallop)")), joins("advice").toString()))
        .allSatisfy(text ->
            assertThat(text).contains("(redacted) are not in order").doesNotContain("payroll"));
  }

  @Test
  void aKeyThatFailsInThePlannerDoesNotQuoteItsValue() {
    table("t", "VALUES (1, 1, '#'), (2, 0, '0.0.private') t(n, d, s)");
    Oracle.Result result =
        oracle.checkRows(
            "SELECT k FROM l JOIN t ON format_number(n, s) = string(k) WHERE d = 1", "force");
    assertThat(result.decisions().toString())
        .contains("could not be read (IllegalArgumentException)")
        .doesNotContain("private");
  }

  /** Spark keeps a pattern with the word "secret" out of its events. */
  @Test
  void aPatternThatIsGoneBeforeTheListenerSeesItHidesEverything() {
    CompletableFuture<Void> released = new CompletableFuture<>();
    SparkListener slow =
        new SparkListener() {
          @Override
          public void onOtherEvent(SparkListenerEvent event) {
            released.join();
          }
        };
    spark.sparkContext().listenerBus().addToStatusQueue(slow);
    try {
      spark.sql("SELECT 1").collect();
      spark.conf().set(REDACTION, "secret\\d+");
      spark
          .sql("SELECT count(*) FROM l JOIN l r ON l.k = r.k AND concat(l.day, r.day) <> 'secret7'")
          .collect();
      spark.conf().unset(REDACTION);
    } finally {
      released.complete(null);
      spark.sparkContext().removeSparkListener(slow);
    }
    assertThat(joins("condition").toString()).contains("(redacted)").doesNotContain("secret7");
  }

  @Test
  @Tag("port")
  void aCopyOfAPathJoinsInPlace() {
    Path path = TestSpark.newDirectory().resolve("it's `odd` [1]");
    spark.sql(SHUFFLED_ROWS).write().parquet(path.toString());
    spark
        .read()
        .parquet(path.toString().replace("[", "\\[").replace("]", "\\]"))
        .createOrReplaceTempView("r");
    followAdvice("SELECT count(*) FROM l JOIN %s ON k = `order`", "r", "it_s_odd_1__ordered");
  }

  @Test
  void aCopyOfAPartitionedTableKeepsItsSort() {
    spark.sql(SHUFFLED_ROWS).write().partitionBy("day").saveAsTable("r");
    String statement =
        followAdvice("SELECT count(*) FROM l JOIN %s ON k = `order`", "r", "r_ordered");
    assertThat(statement).contains("PARTITIONED BY (`day`)").endsWith("ORDER BY `day`, `order`");

    spark.sql("SELECT count(*) FROM l JOIN r ON k = `order` WHERE r.day > 0").collect();
    assertThat(joins("rightSide.location").get(2).getString(0)).endsWith("/advice.db/r");
  }

  @Test
  void namesATableOfTheGallopSourceAsTheCatalogDoes() {
    spark.sql("CREATE TABLE r USING gallop OPTIONS (sortBy 'day') AS " + SHUFFLED_ROWS);
    followAdvice("SELECT count(*) FROM l JOIN %s ON k = `order`", "r", "r_ordered");
    assertThat(joins("rightSide.name").get(0).getString(0)).isEqualTo("advice.r");
  }

  @Test
  void listsOnlyTheSessionsOwnJoins() {
    spark.newSession().sql("SELECT * FROM range(5) a JOIN range(7) b USING (id)").collect();
    assertThat(joins("*")).isEmpty();

    Dataset<Row> query = spark.sql("SELECT a.k FROM l a JOIN l b ON a.k = b.k ORDER BY a.day");
    query.collect();
    spark.conf().set("spark.gallop.mode", "off");
    spark.sql("SELECT * FROM l a JOIN l b ON a.k = b.k").collect();
    assertThat(joins("status, operator, rowsOut, leftSide.placement, leftSide.rows").toString())
        .isEqualTo("[[COMPLETED,GallopMergeJoin,20000,IN_PLACE,20000]]");
    assertThatThrownBy(() -> spark.sql("SELECT * FROM gallop_joins(1)"))
        .hasStackTraceContaining("takes no arguments");
  }

  @Test
  void aLimitAddsUpItsStages() {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "64k");
    spark.sql("SELECT a.k FROM l a JOIN l b ON a.k = b.k LIMIT 30000").collect();
    assertThat(joins("tasks > 1, rowsOut").toString()).isEqualTo("[[true,20000]]");
  }

  @Test
  void aUnionBelowAJoinIsOneOfItsSides() {
    spark
        .sql("SELECT count(*) FROM (SELECT k FROM l UNION ALL SELECT k FROM l) JOIN l USING (k)")
        .collect();
    assertThat(joins("operator, leftSide.rows").toString()).isEqualTo("[[GallopMergeJoin,40000]]");
  }

  @Test
  void aCachedJoinCountsOnlyWhereItRan() {
    Dataset<Row> cached = spark.sql("SELECT a.k FROM l a JOIN l b ON a.k = b.k").cache();
    assertThat(cached.count()).isEqualTo(cached.count());
    cached.unpersist();
    assertThat(joins("operator, rowsOut").toString()).isEqualTo("[[GallopMergeJoin,20000]]");
  }

  /** Returns the statement that made the copy. */
  private String followAdvice(String query, String table, String copy) {
    Dataset<Row> before = spark.sql(query.formatted(table));
    List<Row> rows = before.collectAsList();
    String statement = joins("filter(advice.statement, s -> s IS NOT NULL)[0]").get(0).getString(0);
    assertThat(
            isBefore("4.0")
                ? spark.sql("EXPLAIN " + query.formatted(table)).first().getString(0)
                : before.queryExecution().explainString(ExplainMode.fromString("simple")))
        .contains(statement);

    spark.sql(statement);
    assertThat(spark.sql(query.formatted(copy)).collectAsList()).isEqualTo(rows);
    assertThat(joins("operator, rightSide.placement, size(advice)").get(1).toString())
        .isEqualTo("[GallopMergeJoin,IN_PLACE,0]");
    return statement;
  }

  private List<Row> joins(String columns) {
    return spark.sql("SELECT " + columns + " FROM gallop_joins()").collectAsList();
  }
}
