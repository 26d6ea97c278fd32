package dev.gallop.plan;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.exec.GallopJoinExec;
import dev.gallop.exec.GallopMergeJoinExec;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/**
 * What Gallop does to a physical plan once Spark has added its exchanges and sorts. Adaptive
 * execution runs it before it cuts stages, and again on each stage, where it changes nothing.
 */
public final class JoinRule extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    if (!plan.exists(node -> node instanceof SortMergeJoinExec || node instanceof GallopJoinExec)) {
      return plan;
    }
    JoinInputs inputs = new JoinInputs();
    return splitHotKeys(inputs.replaceTwins(fromBelow(plan, inputs)), true);
  }

  private static SparkPlan fromBelow(SparkPlan plan, JoinInputs inputs) {
    return inputs.complete(
        ShuffledJoins.takeOver(plan.mapChildren(child -> fromBelow(child, inputs))));
  }

  /**
   * A join is {@code free} if no operator between it and the next exchange cares where its rows
   * are.
   */
  private static SparkPlan splitHotKeys(SparkPlan plan, boolean free) {
    boolean passesOn =
        free
            && !(plan instanceof GallopJoinExec)
            && Scala.<Distribution>list(plan.requiredChildDistribution()).stream()
                .allMatch(UnspecifiedDistribution$.class::isInstance);
    boolean moves = plan instanceof ShuffleExchangeLike || plan instanceof BroadcastExchangeLike;
    SparkPlan below = plan.mapChildren(child -> splitHotKeys(child, moves || passesOn));
    return free && below instanceof GallopMergeJoinExec join && !Ancestors.arrangeRows(join)
        ? join.splittingHotKeys()
        : below;
  }
}
