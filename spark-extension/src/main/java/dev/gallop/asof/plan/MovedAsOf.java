package dev.gallop.asof.plan;

import dev.gallop.GallopSettings;
import dev.gallop.asof.exec.Arrangement;
import dev.gallop.asof.exec.GallopAsOfJoinExec;
import dev.gallop.asof.logical.GallopAsOf;
import dev.gallop.core.vector.Layout;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.decision.Decision;
import dev.gallop.exec.GallopRoutedExchangeExec;
import dev.gallop.exec.Incidental;
import dev.gallop.plan.PlannedJoin;
import dev.gallop.plan.Sides;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/**
 * An as-of join whose sides are sorted in their tasks, after a shuffle or a broadcast.
 *
 * @param reason why it is not in place, or empty
 */
record MovedAsOf(GallopAsOf planned, Tolerances conditions, Arrangement arrangement, String reason)
    implements PlannedJoin {

  @Override
  public Decision.Outcome outcome() {
    String how =
        switch (arrangement) {
          case BROADCAST_RIGHT ->
              "the right side is broadcast, and each task sorts its own left rows";
          case BROADCAST_LEFT ->
              "the left side is broadcast, and only the right rows closest to it are shuffled";
          case SLICED -> "both sides are shuffled by ranges of time, and sorted";
          default -> "both sides are shuffled by key, and sorted";
        };
    Decision.Placement left =
        switch (arrangement) {
          case BROADCAST_RIGHT -> Decision.Placement.LOCAL;
          case BROADCAST_LEFT -> Decision.Placement.BROADCAST;
          default -> Decision.Placement.SHUFFLED;
        };
    boolean isShuffled = left == Decision.Placement.SHUFFLED;
    Decision.Placement right =
        left == Decision.Placement.LOCAL
            ? Decision.Placement.BROADCAST
            : Decision.Placement.SHUFFLED;
    return new Decision.Taken(
        GallopAsOfJoinExec.NAME,
        how + (isShuffled && !reason.isEmpty() ? ", because " + reason : ""),
        List.of(
            Sides.of(planned.left(), left, "", isShuffled ? planned.leftKeys() : List.of()),
            Sides.of(planned.right(), right, "", isShuffled ? planned.rightKeys() : List.of())));
  }

  @Override
  public SparkPlan toPhysical(
      LogicalPlan logical, List<Attribute> output, Decision decision, GallopSettings settings) {
    GallopAsOf join = (GallopAsOf) logical;
    SparkPlan left = new PlanLater(join.left());
    SparkPlan right = new PlanLater(join.right());
    if (arrangement == Arrangement.SLICED) {
      left = new GallopRoutedExchangeExec("by time", left);
      right = new GallopRoutedExchangeExec("by time", right);
    } else if (arrangement == Arrangement.BROADCAST_LEFT) {
      left = new GallopRoutedExchangeExec("broadcast", left);
      right = new GallopRoutedExchangeExec("closest rows", right);
    } else if (arrangement == Arrangement.BROADCAST_RIGHT) {
      right = new GallopRoutedExchangeExec("broadcast", right);
    }
    // One number sorts much faster than a whole key does.
    DataType time = join.leftKeys().get(join.byCount()).dataType();
    boolean sweeps =
        conditions.filter() == null
            && !join.rules().allTies()
            && ValueType.of(time).layout() != Layout.BYTES;
    return new GallopAsOfJoinExec(
        Scala.seq(output),
        Scala.seq(join.leftKeys()),
        Scala.seq(join.rightKeys()),
        Scala.option(conditions.reach()),
        Scala.option(conditions.filter()),
        new GallopAsOfJoinExec.Method(join.options(), arrangement, !sweeps || join.byCount() == 0),
        new Incidental<>(decision),
        left,
        right);
  }
}
