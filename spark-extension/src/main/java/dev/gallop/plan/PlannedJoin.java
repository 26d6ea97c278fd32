package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.decision.Decision;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;

/** A join that a strategy has taken, from which physical nodes are made as often as Spark asks. */
public interface PlannedJoin {
  Decision.Outcome outcome();

  /**
   * Makes the nodes.
   *
   * @param join as it is now: adaptive execution replaces parts of its children by their stages
   * @param output the columns that are wanted above the join. No others need be gathered
   */
  SparkPlan toPhysical(
      LogicalPlan join, List<Attribute> output, Decision decision, GallopSettings settings);
}
