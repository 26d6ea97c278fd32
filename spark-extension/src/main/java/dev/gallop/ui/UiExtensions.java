package dev.gallop.ui;

import org.apache.spark.sql.SparkSessionExtensions;

/** What this package adds to a session. */
public final class UiExtensions {
  private UiExtensions() {}

  public static void install(SparkSessionExtensions extensions) {}
}
