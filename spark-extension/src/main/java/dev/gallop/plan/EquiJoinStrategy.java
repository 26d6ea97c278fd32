package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.decision.Decisions;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/**
 * Takes the equi-joins of which at least one side can stay where it lies. Spark plans the others,
 * and {@link ShuffledJoins} may then take over its sort-merge join.
 */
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
  protected PlannedJoin plan(LogicalPlan logical, GallopSettings settings) throws CannotTake {
    EquiJoin join = EquiJoin.of((Join) logical);
    new CostRules(session).checkHints(join.join());
    Ancestors.checkInputFile(join.join());
    try {
      return new InPlacePlanner(session, settings, join).plan();
    } catch (CannotTake e) {
      if (settings.mode() == GallopSettings.Mode.FORCE) {
        return new SortMerge(e.outcomeFor(logical));
      }
      throw e;
    }
  }

  /** Spark's sort-merge join, even where Spark would broadcast, so that Gallop can take it over. */
  private record SortMerge(Decision.Outcome outcome) implements PlannedJoin {
    @Override
    public SparkPlan toPhysical(
        LogicalPlan logical, List<Attribute> output, Decision decision, GallopSettings settings) {
      Join join = (Join) logical;
      var parts = ExtractEquiJoinKeys.unapply(join).get();
      return new ProjectExec(
          Scala.seq(output),
          new SortMergeJoinExec(
              parts._2(),
              parts._3(),
              join.joinType(),
              parts._4(),
              new PlanLater(join.left()),
              new PlanLater(join.right()),
              false));
    }
  }
}
