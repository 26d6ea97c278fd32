package dev.gallop.asof.logical;

import dev.gallop.core.asof.AsOfRules;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.plan.Comparison;
import dev.gallop.plan.Plans;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.optimizer.EliminateResolvedHint$;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.statsEstimation.EstimationUtils$;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.math.BigInt;

/**
 * An as-of join. It is not a {@code Join}, whose rules would move a filter from above it into the
 * right side, and so change which row is the closest.
 *
 * <p>Each side's keys are its {@code by} keys and then its time. Nulls in them are equal: where
 * they must not match, a filter has taken them out of the right side. After {@link OptimizeAsOf}
 * every key is a column that Gallop can order.
 */
public final class GallopAsOf extends AsOfNode {
  private static final long serialVersionUID = 1L;

  /** The side that a hint asks to broadcast. */
  public enum Hinted {
    NEITHER,
    LEFT,
    RIGHT
  }

  /**
   * All of the join that is not an expression.
   *
   * @param nullSafe for each {@code by} key, whether the right side may have nulls in it
   */
  public record Options(AsOfRules rules, List<Boolean> nullSafe, Hinted hinted)
      implements Serializable {
    /** How the match is looked for, in words. */
    public String search() {
      return (rules.allowsEqual() ? "" : "strictly ")
          + rules.direction().name().toLowerCase(Locale.ROOT)
          + (rules.allTies() ? " with ties" : "");
    }

    @Override
    public String toString() {
      return (rules.keepsUnmatched() ? "LeftOuter, " : "Inner, ") + search();
    }
  }

  private final Seq<Expression> leftKeys;
  private final Seq<Expression> rightKeys;
  private final Option<Expression> condition;
  private final Option<Expression> tolerance;
  private final Options options;

  /** The tolerance is a condition that is known to be a bound on the distance. */
  public GallopAsOf(
      LogicalPlan left,
      LogicalPlan right,
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      Option<Expression> condition,
      Option<Expression> tolerance,
      Options options) {
    super(left, right);
    this.leftKeys = leftKeys;
    this.rightKeys = rightKeys;
    this.condition = condition;
    this.tolerance = tolerance;
    this.options = options;
  }

  /** Takes the times with the left one first, and the hints that the sides carry. */
  public static GallopAsOf of(
      LogicalPlan left,
      LogicalPlan right,
      Comparison times,
      List<Expression> conjuncts,
      @Nullable Expression tolerance,
      AsOfRules rules) {
    var leftHints = EliminateResolvedHint$.MODULE$.extractHintsFromPlan(left);
    var rightHints = EliminateResolvedHint$.MODULE$.extractHintsFromPlan(right);
    Hinted hinted =
        rightHints._2().exists(GallopAsOf::broadcasts)
            ? Hinted.RIGHT
            : leftHints._2().exists(GallopAsOf::broadcasts) ? Hinted.LEFT : Hinted.NEITHER;
    List<Expression> all = new ArrayList<>(conjuncts);
    boolean isBound =
        tolerance != null
            && tolerance
                .references()
                .intersect(right.outputSet())
                .subsetOf(times.second().references());
    all.addAll(isBound ? List.of() : Plans.conjuncts(tolerance));
    return new GallopAsOf(
        leftHints._1(),
        new Filter(new IsNotNull(times.second()), rightHints._1()),
        Scala.seq(List.of(times.first())),
        Scala.seq(List.of(times.second())),
        Scala.option(Plans.allOf(all)),
        Scala.option(isBound ? tolerance : null),
        new Options(rules, List.of(), hinted));
  }

  /** Whether one value of a type can be nearer than another. */
  public static boolean hasDistance(DataType type) {
    return type instanceof NumericType
        || (type instanceof DatetimeType && ValueType.of(type) != ValueType.OPAQUE)
        || type instanceof AnsiIntervalType;
  }

  static boolean broadcasts(HintInfo hint) {
    return Scala.orNull(hint.strategy()) instanceof BROADCAST$;
  }

  public List<Expression> leftKeys() {
    return Scala.list(leftKeys);
  }

  public List<Expression> rightKeys() {
    return Scala.list(rightKeys);
  }

  /** The number of {@code by} keys, and so the position of the time among the keys. */
  public int byCount() {
    return leftKeys.size() - 1;
  }

  public List<Expression> conjuncts() {
    return Plans.conjuncts(Scala.orNull(condition));
  }

  public @Nullable Expression tolerance() {
    return Scala.orNull(tolerance);
  }

  public Options options() {
    return options;
  }

  public AsOfRules rules() {
    return options.rules;
  }

  @Override
  public Option<Object> maxRows() {
    return rules().allTies() ? Scala.option(null) : left().maxRows();
  }

  /** About one row for each left row, where Spark would multiply the sides. */
  @Override
  public Statistics stats() {
    Statistics left = left().stats();
    BigInt size = left.sizeInBytes().$times(rowBytes(this)).$div(rowBytes(left()));
    return new Statistics(size, left.rowCount(), Statistics.apply$default$3(), false);
  }

  private static BigInt rowBytes(LogicalPlan plan) {
    return EstimationUtils$.MODULE$.getSizePerRow(plan.output(), Statistics.apply$default$3());
  }

  @Override
  List<Object> arguments() {
    return List.of(left(), right(), leftKeys, rightKeys, condition, tolerance, options);
  }

  @Override
  boolean keepsUnmatched() {
    return rules().keepsUnmatched();
  }

  @Override
  LogicalPlan withSides(LogicalPlan left, LogicalPlan right) {
    return new GallopAsOf(left, right, leftKeys, rightKeys, condition, tolerance, options);
  }
}
