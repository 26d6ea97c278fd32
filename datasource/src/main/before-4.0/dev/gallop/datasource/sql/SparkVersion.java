package dev.gallop.datasource.sql;

import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataType;

/** What differs before Spark 4.0. */
public final class SparkVersion {
  private SparkVersion() {}

  /** Runs jobs whose tasks see the session's SQL settings. */
  public static <T> T withSettingsInTasks(SparkSession session, Supplier<T> jobs) {
    return SQLExecution.withSQLConfPropagated(session, jobs::get);
  }

  /** Whether this is a string type that does not compare as its bytes do. */
  public static boolean isCollated(DataType type) {
    return false;
  }
}
