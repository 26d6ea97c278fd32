package dev.gallop.range;

import dev.gallop.GallopSettings;
import dev.gallop.plan.CannotTake;
import dev.gallop.plan.JoinStrategy;
import dev.gallop.plan.PlannedJoin;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;

/** Takes the joins whose condition has an inequality between the two sides. */
final class RangeStrategy extends JoinStrategy {
  RangeStrategy(SparkSession session) {
    super(session);
  }

  @Override
  protected boolean claims(LogicalPlan node, GallopSettings.Mode mode) {
    return mode != GallopSettings.Mode.OFF
        && node instanceof Join join
        && RangeJoin.of(join) != null;
  }

  @Override
  protected PlannedJoin plan(LogicalPlan join, GallopSettings settings) throws CannotTake {
    return new RangePlanner(session, settings)
        .plan(Objects.requireNonNull(RangeJoin.of((Join) join)));
  }

  /** A side may turn out small enough to broadcast, once the stages below it have run. */
  @Override
  protected boolean stillHolds(PlannedJoin planned, LogicalPlan join) {
    if (!(planned instanceof PlannedRangeJoin own) || own.spread() != Spread.RANGES) {
      return true;
    }
    var spark = session.sessionState().planner().JoinSelection();
    return Stream.of(Origin.LEFT, Origin.RIGHT)
        .filter(own.join()::canBroadcast)
        .map(side -> join.children().apply(side.index()))
        .noneMatch(side ->
            side.exists(LogicalQueryStage.class::isInstance)
                && spark.canBroadcastBySize(side, session.sessionState().conf()));
  }
}
