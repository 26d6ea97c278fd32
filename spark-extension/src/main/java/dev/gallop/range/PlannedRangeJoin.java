package dev.gallop.range;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.exec.GallopRoutedExchangeExec;
import dev.gallop.exec.Incidental;
import dev.gallop.exec.ScanPlan;
import dev.gallop.plan.PlannedJoin;
import dev.gallop.plan.Sides;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A range join as the planner decided it.
 *
 * @param scans the left and the right one, if the sides stay in place
 */
record PlannedRangeJoin(
    RangeJoin join, Spread spread, Origin probe, List<Side> sides, List<ScanPlan> scans)
    implements PlannedJoin {

  @Override
  public Decision.Taken outcome() {
    Shape shape = join.condition().shape();
    return new Decision.Taken(
        shape.operator(),
        shape.description + (join.hasKeys() ? " within equal keys" : "") + ", " + how(),
        List.of(describe(Origin.LEFT), describe(Origin.RIGHT)));
  }

  @Override
  public SparkPlan toPhysical(
      LogicalPlan current, List<Attribute> output, Decision decision, GallopSettings settings) {
    return toPhysical(current.children().head(), current.children().last(), output, decision);
  }

  SparkPlan toPhysical(
      LogicalPlan left, LogicalPlan right, List<Attribute> output, Decision decision) {
    Side build = sides.get(probe.other().index());
    return new GallopRangeJoinExec(
        Scala.seq(output),
        Scala.seq(join.keys(Origin.LEFT)),
        Scala.seq(join.keys(Origin.RIGHT)),
        join.join().joinType(),
        join.predicate(),
        spread,
        new Incidental<>(
            new GallopRangeJoinExec.Choices(
                decision, join.condition().shape(), probe, build.rows(), build.isFewFiles())),
        child(Origin.LEFT, left),
        child(Origin.RIGHT, right));
  }

  private SparkPlan child(Origin side, LogicalPlan current) {
    SparkPlan later = new PlanLater(current);
    return switch (spread) {
      case WINDOW, IN_PLACE ->
          Objects.requireNonNull(sides.get(side.index()).scan()).toExec(scans.get(side.index()));
      case BROADCAST -> side == probe ? later : new GallopRoutedExchangeExec("broadcast", later);
      case HASH -> later;
      case RANGES ->
          new GallopRoutedExchangeExec(
              side == probe ? "by ranges" : "to the ranges that it can match", later);
    };
  }

  private String how() {
    String index = "an index of the " + probe.other().label() + " side";
    return switch (spread) {
      case WINDOW -> "in place through a sliding window" + tasks();
      case IN_PLACE -> "in place through " + index + tasks();
      case BROADCAST ->
          "through a broadcast of the " + probe.other().label() + " side, indexed once";
      case HASH -> "shuffled by the keys, through " + index;
      case RANGES -> "shuffled by ranges, through " + index;
    };
  }

  private String tasks() {
    return ", with no shuffle (tasks: " + scans.get(0).ranges().size() + ")";
  }

  private Decision.Side describe(Origin side) {
    Decision.Placement placement =
        switch (spread) {
          case WINDOW -> Decision.Placement.IN_PLACE;
          case IN_PLACE -> side == probe ? Decision.Placement.IN_PLACE : Decision.Placement.LOCAL;
          case BROADCAST -> side == probe ? Decision.Placement.LOCAL : Decision.Placement.BROADCAST;
          case HASH, RANGES -> Decision.Placement.SHUFFLED;
        };
    return Sides.of(
        join.side(side),
        placement,
        scans.isEmpty() ? "" : "the bounds of its pages",
        placement == Decision.Placement.SHUFFLED ? wantedOrder(side) : List.of());
  }

  private List<Expression> wantedOrder(Origin side) {
    if (join.hasKeys() || !join.condition().suitsZones()) {
      return join.keys(side);
    }
    return List.of(join.condition().startAndEnd(side).get(0));
  }
}
