package dev.gallop.bench;

import static org.apache.spark.sql.functions.lit;

import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Gallop's forms of the queries that SQL cannot express. */
final class DataFrameQueries {
  static final Map<String, Function<SparkSession, Dataset<Row>>> BY_NAME =
      Map.of("asof_nearest", DataFrameQueries::nearest);

  private DataFrameQueries() {}

  private static Dataset<Row> nearest(SparkSession spark) {
    var fills = (org.apache.spark.sql.classic.Dataset<Row>) spark.table("fills");
    var bids = (org.apache.spark.sql.classic.Dataset<Row>) spark.table("bids");
    return fills
        .joinAsOf(
            bids,
            fills.col("ts"),
            bids.col("ts"),
            fills.col("sym").equalTo(bids.col("sym")),
            "left",
            lit(5000),
            true,
            "nearest")
        .selectExpr("count(bid)", "sum(qty * bid)");
  }
}
