package dev.gallop.asof.logical;

import dev.gallop.GallopSettings;
import dev.gallop.core.asof.AsOfRules;
import dev.gallop.core.asof.Direction;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.plan.Comparison;
import dev.gallop.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.AsOfJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Takes over Spark's own {@code AsOfJoin}, before the optimizer turns it into a subquery for each
 * row. That node does not keep its direction or its tolerance, so they are read from its
 * conditions.
 */
public final class AdoptAsOf extends Rule<LogicalPlan> {
  private final SparkSession session;

  public AdoptAsOf(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.AS_OF_JOIN())
        || GallopSettings.mode(session.sessionState().conf()) == GallopSettings.Mode.OFF) {
      return plan;
    }
    return plan.transformUpWithSubqueries(
        Plans.everywhere(node -> node instanceof AsOfJoin join ? adopt(join) : node));
  }

  private static LogicalPlan adopt(AsOfJoin join) {
    List<Expression> bounds = new ArrayList<>(Plans.conjuncts(join.asOfCondition()));
    OnSubqueries on =
        new OnSubqueries(
            join.left(), join.right(), Plans.conjuncts(Scala.orNull(join.condition())));
    Comparison times = leftFirst(bounds.get(0), join);
    boolean isNearest = times == null;
    if (isNearest && join.orderExpression() instanceof If distance) {
      times = leftFirst(distance.predicate(), join);
    }
    if (times == null || on.obstacle() != null || !canRun(join, times, isNearest)) {
      return join;
    }
    boolean allowsEqual = isNearest ? !(bounds.get(0) instanceof Not) : times.allowsEqual();
    if (!isNearest || !allowsEqual || bounds.get(0) instanceof Literal) {
      bounds.remove(0);
    }
    AsOfRules rules =
        new AsOfRules(
            isNearest ? Direction.NEAREST : times.direction(),
            allowsEqual,
            join.joinType() instanceof LeftOuter$,
            false);
    return on.join(times, Plans.allOf(bounds), rules, Scala.list(join.output()));
  }

  private static @Nullable Comparison leftFirst(Expression condition, AsOfJoin join) {
    Comparison times = Comparison.of(condition);
    return times != null && times.equals(times.oriented(join.left(), join.right())) ? times : null;
  }

  private static boolean canRun(AsOfJoin join, Comparison times, boolean isNearest) {
    DataType type = times.first().dataType();
    // Spark compares strings as text, but measures their distance as numbers.
    boolean isMeasured = isNearest || join.orderExpression() instanceof Subtract;
    return !join.isStreaming()
        && (join.joinType() instanceof LeftOuter$ || join.joinType() instanceof InnerLike)
        && (isMeasured ? GallopAsOf.hasDistance(type) : OrderedBytes.canOrder(type))
        && isPlain(join.asOfCondition())
        && join.condition().forall(AdoptAsOf::isPlainButForSubqueries);
  }

  /** Whether an expression can be moved into a node that Spark's rules know nothing of. */
  static boolean isPlain(Expression expression) {
    return !Expressions.hasSubquery(expression) && isPlainButForSubqueries(expression);
  }

  private static boolean isPlainButForSubqueries(Expression expression) {
    return expression.deterministic()
        && Scala.find(expression, PythonUDF.class).isEmpty()
        && Scala.find(expression, OuterReference.class).isEmpty();
  }
}
