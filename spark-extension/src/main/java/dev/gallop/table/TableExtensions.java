package dev.gallop.table;

import org.apache.spark.sql.SparkSessionExtensions;

/** What this package adds to a session. */
public final class TableExtensions {
  private TableExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectResolutionRule(TableResolution::new);
    extensions.injectPostHocResolutionRule(session -> new LegacySaveAsTable());
    extensions.injectPlanNormalizationRule(session -> new GuardedRelation.Removal());
    extensions.injectPlannerStrategy(WriteSortStrategy::new);
    extensions.injectPlannerStrategy(DefinitionStrategy::new);
  }
}
