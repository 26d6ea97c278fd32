package dev.gallop.asof.logical;

import dev.gallop.GallopSettings;
import dev.gallop.core.asof.Direction;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.plan.Comparison;
import dev.gallop.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PythonUDAF;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.dynamicpruning.PartitionPruning$;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Finds an inequality join of which only each left row's closest matches can reach the result:
 * below {@code row_number() = 1}, or below {@code max_by}. The join then emits just those, ties
 * included. The window or aggregate stays, so it does not matter whether its groups are single left
 * rows: the best row of a group is among the best of its own left row.
 */
public final class FindAsOf extends Rule<LogicalPlan> {
  private final SparkSession session;

  public FindAsOf(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.JOIN())
        || !(plan.containsPattern(TreePattern.WINDOW())
            || plan.containsPattern(TreePattern.AGGREGATE()))
        || GallopSettings.mode(session.sessionState().conf()) == GallopSettings.Mode.OFF) {
      return plan;
    }
    return plan.transformDown(Plans.everywhere(this::rewrite));
  }

  private LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof Aggregate aggregate) {
      return narrowInput(aggregate, demandOf(aggregate));
    }
    if (node instanceof Filter filter && filter.child() instanceof Window window) {
      Demand demand = demandOf(window, Plans.conjuncts(filter.condition()));
      return filter.condition().deterministic()
          ? node.mapChildren(child -> narrowInput(child, demand))
          : node;
    }
    return node;
  }

  private LogicalPlan narrowInput(LogicalPlan node, @Nullable Demand demand) {
    if (demand == null) {
      return node;
    }
    return node.mapChildren(child -> {
      if (child instanceof Project project
          && project.expressions().forall(Expression::deterministic)) {
        return narrowInput(project, demand.below(project));
      }
      if (!(child instanceof Join join)) {
        return child;
      }
      LogicalPlan narrowed = demand.narrow(join);
      return narrowed instanceof Join || prunesPartitions(join) ? join : narrowed;
    });
  }

  /** Whether Spark's broadcast of one side would spare it most of the other's files. */
  private boolean prunesPartitions(Join join) {
    SQLConf conf = session.sessionState().conf();
    if (GallopSettings.mode(conf) == GallopSettings.Mode.FORCE) {
      return false;
    }
    List<LogicalPlan> sides = Scala.list(PartitionPruning$.MODULE$.apply(join).children());
    return IntStream.range(0, 2)
        .anyMatch(side ->
            sides.get(side) instanceof Filter filter
                && filter.condition() instanceof DynamicPruning
                && sides.get(1 - side).stats().sizeInBytes().toDouble()
                    <= conf.autoBroadcastJoinThreshold());
  }

  private static @Nullable Demand demandOf(Window window, List<Expression> filters) {
    boolean keepsOnlyFirst = false;
    for (NamedExpression column : Scala.<NamedExpression>list(window.windowExpressions())) {
      if (!(column instanceof Alias alias && alias.child() instanceof WindowExpression call)
          || !(call.windowFunction() instanceof RowNumber
              || call.windowFunction() instanceof Rank
              || call.windowFunction() instanceof DenseRank)) {
        return null;
      }
      keepsOnlyFirst |=
          filters.stream().anyMatch(filter -> keepsOnlyFirst(filter, alias.toAttribute()));
    }
    if (!keepsOnlyFirst || window.orderSpec().isEmpty()) {
      return null;
    }
    SortOrder order = window.orderSpec().head();
    return new Demand(
        Scala.list(window.partitionSpec()),
        List.of(
            new Demand.Extreme(
                order.child(), order.isAscending() ? Direction.FORWARD : Direction.BACKWARD)));
  }

  private static boolean keepsOnlyFirst(Expression filter, Attribute rank) {
    if (filter instanceof EqualTo equal) {
      return (equal.left().semanticEquals(rank) && isNumber(equal.right(), 1))
          || (equal.right().semanticEquals(rank) && isNumber(equal.left(), 1));
    }
    Comparison bound = Comparison.of(filter);
    bound = bound == null ? null : bound.ascending();
    return bound != null
        && bound.first().semanticEquals(rank)
        && isNumber(bound.second(), bound.allowsEqual() ? 1 : 2);
  }

  private static boolean isNumber(Expression expression, int number) {
    return expression instanceof Literal literal && Objects.equals(literal.value(), number);
  }

  private static @Nullable Demand demandOf(Aggregate aggregate) {
    List<Expression> perLeftRow = Scala.list(aggregate.groupingExpressions());
    List<Demand.Extreme> extremes = new ArrayList<>();
    for (Expression column :
        Expressions.unnamed(Scala.<NamedExpression>list(aggregate.aggregateExpressions()))) {
      if (!Scala.find(column, PythonUDAF.class).isEmpty()) {
        return null;
      }
      for (AggregateExpression call : Scala.find(column, AggregateExpression.class)) {
        AggregateFunction function = call.aggregateFunction();
        boolean isMax = function instanceof Max || function instanceof MaxBy;
        if (call.filter().isDefined() || !function.children().forall(Expression::deterministic)) {
          return null;
        } else if (isMax || function instanceof Min || function instanceof MinBy) {
          Direction direction = isMax ? Direction.BACKWARD : Direction.FORWARD;
          extremes.add(new Demand.Extreme(function.children().last(), direction));
        } else if (function instanceof First || function instanceof Last || call.isDistinct()) {
          perLeftRow.addAll(Scala.list(function.children()));
        } else {
          return null;
        }
      }
    }
    return new Demand(perLeftRow, extremes);
  }
}
