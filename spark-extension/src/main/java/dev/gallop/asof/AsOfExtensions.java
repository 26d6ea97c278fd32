package dev.gallop.asof;

import org.apache.spark.sql.SparkSessionExtensions;

/** What this package adds to a session. */
public final class AsOfExtensions {
  private AsOfExtensions() {}

  public static void install(SparkSessionExtensions extensions) {}
}
