package dev.gallop.range;

import org.apache.spark.sql.SparkSessionExtensions;

/** What this package adds to a session. */
public final class RangeExtensions {
  private RangeExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectResolutionRule(session -> new RangeJoinHint());
    extensions.injectPlannerStrategy(RangeStrategy::new);
  }
}
