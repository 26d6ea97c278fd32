package dev.gallop.range;

import dev.gallop.plan.Plans;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedHint;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Drops Databricks' {@code RANGE_JOIN} hint, which Spark would warn of. No bin size is needed. */
final class RangeJoinHint extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.UNRESOLVED_HINT())) {
      return plan;
    }
    return plan.resolveOperatorsUp(
        Plans.everywhere(node ->
            node instanceof UnresolvedHint hint && hint.name().equalsIgnoreCase("RANGE_JOIN")
                ? hint.child()
                : node));
  }
}
