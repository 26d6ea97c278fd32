package dev.gallop.bench;

import org.apache.spark.sql.SparkSession;

/** A table's files, as an engine is told of them. */
record StoredTable(String name, String directory, Layout layout) {
  void register(SparkSession spark) {
    layout.register(spark, name, directory);
  }
}
