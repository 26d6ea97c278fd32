package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.decision.Decisions;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Takes the equi-joins of which at least one side can stay where it lies. */
public final class EquiJoinStrategy extends JoinStrategy {
  public EquiJoinStrategy(SparkSession session) {
    super(session);
  }

  @Override
  protected boolean claims(LogicalPlan node, GallopSettings.Mode mode) {
    // A join with no equality keeps the reason that an earlier strategy gave.
    return mode != GallopSettings.Mode.OFF
        && node instanceof Join join
        && (Decisions.of(join) == null || ExtractEquiJoinKeys.unapply(join).isDefined());
  }

  @Override
  protected PlannedJoin plan(LogicalPlan join, GallopSettings settings) throws CannotTake {
    return new InPlacePlanner(session, settings).plan((Join) join);
  }
}
