package dev.gallop.plan;

import dev.gallop.compat.Fallback;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.exec.GallopJoinExec;
import dev.gallop.exec.GallopMergeJoinExec;
import dev.gallop.exec.GallopSortExec;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SortExec;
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
    return relax(inputs.replaceTwins(fromBelow(plan, inputs)), true, true);
  }

  private static SparkPlan fromBelow(SparkPlan plan, JoinInputs inputs) {
    SparkPlan node = plan.mapChildren(child -> fromBelow(child, inputs));
    return inputs.complete(Fallback.unlessUnlinked(() -> ShuffledJoins.takeOver(node), node));
  }

  /** Frees joins from the partitioning and the order that no operator above them relies on. */
  private static SparkPlan relax(SparkPlan plan, boolean anyPartitioning, boolean anyOrder) {
    boolean moves = plan instanceof ShuffleExchangeLike || plan instanceof BroadcastExchangeLike;
    boolean sorts = plan instanceof SortExec || plan instanceof GallopSortExec;
    boolean isJoin = plan instanceof GallopJoinExec;
    boolean wantsPartitioning =
        !Scala.<Distribution>list(plan.requiredChildDistribution()).stream()
            .allMatch(UnspecifiedDistribution$.class::isInstance);
    boolean wantsOrder = plan.requiredChildOrdering().exists(order -> order.nonEmpty());
    SparkPlan below =
        plan.mapChildren(child ->
            relax(
                child,
                moves || (anyPartitioning && !isJoin && !wantsPartitioning),
                moves || sorts || (anyOrder && !isJoin && !wantsOrder)));
    if (below instanceof GallopMergeJoinExec join) {
      return join.relaxed(
          anyPartitioning && !Ancestors.placeRows(join), anyOrder && !Ancestors.sortRows(join));
    }
    return below;
  }
}
