package dev.gallop.range;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedHint;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.runtime.AbstractPartialFunction;

/** Drops Databricks' {@code RANGE_JOIN} hint, which Spark would warn of. No bin size is needed. */
final class RangeJoinHint extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.UNRESOLVED_HINT())) {
      return plan;
    }
    return plan.resolveOperatorsUp(
        new AbstractPartialFunction<>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return node instanceof UnresolvedHint hint
                && hint.name().equalsIgnoreCase("RANGE_JOIN");
          }

          @Override
          @SuppressWarnings("unchecked")
          public <A extends LogicalPlan, B> B applyOrElse(A node, scala.Function1<A, B> otherwise) {
            return isDefinedAt(node) ? (B) node.children().head() : otherwise.apply(node);
          }
        });
  }
}
