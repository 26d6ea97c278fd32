package dev.gallop.asof.logical;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SupportsSubquery;
import scala.Option;

/** An as-of join as it was written, while Spark resolves and coerces its expressions. */
public final class UnresolvedAsOf extends AsOfNode implements SupportsSubquery {
  /** What the expressions do not say. A match in either direction may stand for the nearest. */
  public record Kind(JoinType type, boolean isNearest) {
    public boolean keepsUnmatched() {
      return type instanceof LeftOuter$;
    }
  }

  private final Expression match;
  private final Option<Expression> condition;
  private final Option<Expression> tolerance;
  private final Kind kind;

  public UnresolvedAsOf(
      LogicalPlan left,
      LogicalPlan right,
      Expression match,
      Option<Expression> condition,
      Option<Expression> tolerance,
      Kind kind) {
    super(left, right);
    this.match = match;
    this.condition = condition;
    this.tolerance = tolerance;
    this.kind = kind;
  }

  public Expression match() {
    return match;
  }

  public Option<Expression> condition() {
    return condition;
  }

  public Option<Expression> tolerance() {
    return tolerance;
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
    return List.of(left(), right(), match, condition, tolerance, kind);
  }

  @Override
  boolean keepsUnmatched() {
    return kind.keepsUnmatched();
  }

  @Override
  LogicalPlan withSides(LogicalPlan left, LogicalPlan right) {
    return new UnresolvedAsOf(left, right, match, condition, tolerance, kind);
  }
}
