package dev.gallop.asof.logical;

import dev.gallop.core.asof.AsOfRules;
import dev.gallop.core.asof.Direction;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.plan.Comparison;
import dev.gallop.plan.Plans;
import dev.gallop.plan.Shifts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * What a window or an aggregate asks of the join below it.
 *
 * @param perLeftRow expressions that must be the same for all matches of a left row
 * @param extremes what the wanted rows are greatest or least in
 */
record Demand(List<Expression> perLeftRow, List<Extreme> extremes) {
  /** Backward wants the greatest value. */
  record Extreme(Expression value, Direction direction) {}

  Demand below(Project project) {
    List<NamedExpression> columns = Scala.list(project.projectList());
    return new Demand(
        perLeftRow.stream().map(each -> Expressions.substitute(each, columns)).toList(),
        extremes.stream()
            .map(each -> new Extreme(Expressions.substitute(each.value, columns), each.direction))
            .toList());
  }

  /** An as-of join that meets the demand as the join does, or else the join itself. */
  LogicalPlan narrow(Join join) {
    Expression condition = Scala.orNull(join.condition());
    if (condition == null
        || join.isStreaming()
        || !AdoptAsOf.isPlain(condition)
        || wantsOtherStrategy(join)) {
      return join;
    }
    boolean isInner = join.joinType() instanceof InnerLike;
    LogicalPlan left = hinted(join.left(), join.hint().leftHint());
    LogicalPlan right = hinted(join.right(), join.hint().rightHint());
    LogicalPlan narrowed = null;
    if (isInner || join.joinType() instanceof LeftOuter$) {
      narrowed = narrow(left, right, condition, !isInner);
    }
    if (narrowed == null && (isInner || join.joinType() instanceof RightOuter$)) {
      narrowed = narrow(right, left, condition, !isInner);
    }
    return narrowed == null ? join : Plans.withOutput(narrowed, Scala.list(join.output()));
  }

  private @Nullable LogicalPlan narrow(
      LogicalPlan left, LogicalPlan right, Expression condition, boolean keepsUnmatched) {
    List<Expression> conjuncts = new ArrayList<>(Plans.conjuncts(condition));
    List<Expression> rightKeys =
        conjuncts.stream()
            .flatMap(conjunct -> Stream.ofNullable(Equality.of(conjunct, left, right)))
            .map(Equality::right)
            .toList();
    Predicate<Expression> isPerLeftRow =
        value ->
            value.deterministic()
                && (Plans.readsOnly(value, left)
                    || rightKeys.stream().anyMatch(value::semanticEquals));
    List<Extreme> ranking =
        extremes.stream().filter(each -> !isPerLeftRow.test(each.value)).toList();
    if (ranking.isEmpty() || !perLeftRow.stream().allMatch(isPerLeftRow)) {
      return null;
    }
    for (Expression conjunct : conjuncts) {
      Comparison written = Comparison.of(conjunct);
      Comparison times = written == null ? null : written.oriented(left, right);
      if (times != null
          && OrderedBytes.canOrder(times.first().dataType())
          && cannotFail(times.first())
          && ranking.stream().allMatch(each -> ranksByTime(each, times))) {
        conjuncts.remove(conjunct);
        AsOfRules rules =
            new AsOfRules(times.direction(), times.allowsEqual(), keepsUnmatched, true);
        return GallopAsOf.of(left, right, times, conjuncts, null, rules);
      }
    }
    return null;
  }

  /** A widened time can only add ties, and so can ignoring all but a struct's first field. */
  private static boolean ranksByTime(Extreme extreme, Comparison times) {
    Expression value =
        extreme.value instanceof CreateNamedStruct struct && struct.valExprs().nonEmpty()
            ? struct.valExprs().head()
            : extreme.value;
    // A cast from one kind of timestamp to the other loses their order where the clocks change.
    boolean isTimestamp =
        value.dataType() instanceof TimestampType || value.dataType() instanceof TimestampNTZType;
    return extreme.direction == times.direction()
        && cannotFail(value)
        && (value.semanticEquals(times.second())
            || (!isTimestamp && value.semanticEquals(unwidened(times.second()))));
  }

  private static Expression unwidened(Expression time) {
    return time instanceof Cast cast
            && cast.child().dataType() instanceof NumericType
                == cast.dataType() instanceof NumericType
            && GallopAsOf.hasDistance(cast.child().dataType())
            && GallopAsOf.hasDistance(cast.dataType())
            && Cast.canUpCast(cast.child().dataType(), cast.dataType())
        ? cast.child()
        : time;
  }

  /**
   * Spark computes a time only for rows whose keys match, and Gallop for all. So it must be a
   * stored value, or a date or a timestamp moved by a constant.
   */
  private static boolean cannotFail(Expression time) {
    if (time instanceof GetStructField field) {
      return cannotFail(field.child());
    }
    if (!unwidened(time).equals(time)) {
      return cannotFail(unwidened(time));
    }
    return time instanceof Attribute
        || ((Shifts.isTimestampShift(time) || time instanceof DateAdd || time instanceof DateSub)
            && time.children().last() instanceof Literal
            && cannotFail(time.children().head()));
  }

  private static boolean wantsOtherStrategy(Join join) {
    return Stream.of(join.hint().leftHint(), join.hint().rightHint())
        .anyMatch(side ->
            side.exists(hint -> hint.strategy().isDefined() && !GallopAsOf.broadcasts(hint)));
  }

  private static LogicalPlan hinted(LogicalPlan side, Option<HintInfo> hint) {
    return hint.isDefined() ? new ResolvedHint(side, hint.get()) : side;
  }
}
