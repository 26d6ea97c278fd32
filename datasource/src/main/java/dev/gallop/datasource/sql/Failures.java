package dev.gallop.datasource.sql;

import org.apache.spark.SparkThrowable;

/** Words for a failure that may be shown to people who may not see the data. */
public final class Failures {
  private Failures() {}

  /** Spark's own messages quote the value that failed, so of those it gives only the class. */
  @SuppressWarnings("deprecation")
  public static String describe(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SparkThrowable known) {
        return String.valueOf(known.getErrorClass());
      }
    }
    return String.valueOf(failure.getMessage());
  }
}
