package dev.gallop.datasource.table;

import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** The scan's count of the pages that Gallop decoded. Spark's UI makes one by reflection. */
public final class PagesRead extends CustomSumMetric {
  private static final String NAME = "pagesRead";

  /** One task's count. */
  record Value(long value) implements CustomTaskMetric {
    @Override
    public String name() {
      return NAME;
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "pages read";
  }
}
