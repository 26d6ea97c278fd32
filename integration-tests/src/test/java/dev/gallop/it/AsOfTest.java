package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What the tests of as-of joins share. */
abstract class AsOfTest extends SparkTest {
  static final String JOIN = "GallopAsOfJoin";
  static final String BROADCAST = "spark.sql.autoBroadcastJoinThreshold";

  /** Runs a query, and checks that an as-of join ran whose strategy has some words in it. */
  Oracle.Result run(String sql, String strategy) {
    Oracle.Result result = oracle.run(sql, "auto");
    assertThat(result.nodes(JOIN)).as("%s%n%s", sql, result.plan()).isNotEmpty();
    assertThat(result.decisions().toString()).as(sql).contains(strategy);
    return result;
  }

  List<String> rows(String sql) {
    return run(sql, "").rows();
  }

  List<String> rows(Dataset<Row> query) {
    query.createOrReplaceTempView("query");
    return rows("SELECT * FROM query");
  }

  /** Compares with stock Spark on another query, or on the same. */
  Oracle.Result check(String sql, String strategy, String reference) {
    Oracle.Result expected = oracle.run(reference, "off");
    assertThat(expected.nodes(JOIN)).isEmpty();
    Oracle.Result result = run(sql, strategy);
    assertThat(result.rows()).as(sql).isEqualTo(expected.rows());
    return result;
  }
}
