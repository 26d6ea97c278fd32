package dev.gallop.decision;

import java.util.stream.Collectors;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/** Lists a plan's decisions at the end of EXPLAIN, since a declined join has no node of ours. */
public final class ExplainSection implements ExtendedExplainGenerator {
  /** Adds this section to those that the session already shows. */
  public static void register(SQLConf conf) {
    String key = SQLConf.EXTENDED_EXPLAIN_PROVIDERS().key();
    String name = ExplainSection.class.getName();
    String others = conf.contains(key) ? conf.getConfString(key) : "";
    if (!others.contains(name)) {
      conf.setConfString(key, others.isBlank() ? name : others + "," + name);
    }
  }

  @Override
  public String title() {
    return "Gallop";
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    return Decisions.in(plan).stream()
        .map(decision -> decision + "\n")
        .collect(Collectors.joining());
  }
}
