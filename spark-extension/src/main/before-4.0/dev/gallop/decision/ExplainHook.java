package dev.gallop.decision;

import org.apache.spark.sql.internal.SQLConf;

/** Before Spark 4.0, EXPLAIN takes no extra section, so only the log shows declined joins. */
public final class ExplainHook {
  public void install(SQLConf conf) {}

  public void checkThread(SQLConf conf) {}
}
