package dev.gallop.asof.logical;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SupportsSubquery;
import scala.Option;

/** An as-of join as it was written, while Spark resolves and coerces its expressions. */
public final class UnresolvedAsOf extends AsOfNode implements SupportsSubquery {
  /** Where the join comes from. The API may add a tolerance to the match. */
  public enum Form {
    SQL,
    DIRECTED,
    NEAREST
  }

  /** What the expressions do not say. */
  public record Kind(Form form, boolean keepsUnmatched) {}

  private final Expression match;
  private final Option<Expression> condition;
  private final Kind kind;

  public UnresolvedAsOf(
      LogicalPlan left,
      LogicalPlan right,
      Expression match,
      Option<Expression> condition,
      Kind kind) {
    super(left, right);
    this.match = match;
    this.condition = condition;
    this.kind = kind;
  }

  public Expression match() {
    return match;
  }

  public Option<Expression> condition() {
    return condition;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public boolean resolved() {
    return false;
  }

  @Override
  List<Object> arguments() {
    return List.of(left(), right(), match, condition, kind);
  }

  @Override
  boolean keepsUnmatched() {
    return kind.keepsUnmatched;
  }

  @Override
  LogicalPlan withSides(LogicalPlan left, LogicalPlan right) {
    return new UnresolvedAsOf(left, right, match, condition, kind);
  }
}
