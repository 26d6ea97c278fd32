package dev.gallop.plan;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Ends the planning of a join that is left to Spark. */
public final class CannotTake extends Exception {
  private static final long serialVersionUID = 1L;

  private final Decision.Declined declined;

  public CannotTake(String reason) {
    this(reason, "");
  }

  public CannotTake(String reason, String advice) {
    this(reason, advice, List.of());
  }

  /** Takes both sides where more is known of them than their names, and otherwise none. */
  public CannotTake(String reason, String advice, List<Decision.Side> sides) {
    super(reason, null, false, false);
    this.declined = new Decision.Declined(reason, advice, sides);
  }

  Decision.Declined outcomeFor(LogicalPlan join) {
    if (!declined.sides().isEmpty()) {
      return declined;
    }
    List<Decision.Side> sides =
        Scala.<LogicalPlan>list(join.children()).stream()
            .map(side -> Sides.of(side, Decision.Placement.BY_SPARK, "", List.of()))
            .toList();
    return new Decision.Declined(declined.reason(), declined.advice(), sides);
  }
}
