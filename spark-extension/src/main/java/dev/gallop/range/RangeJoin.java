package dev.gallop.range;

import dev.gallop.core.join.JoinKind;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkVersion;
import dev.gallop.exec.JoinTypes;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * A logical join on inequalities.
 *
 * @param keys of each side, as Spark would hash them, so a null among them never matches
 * @param predicate the condition less the keys
 */
record RangeJoin(
    Join join, List<List<Expression>> keys, Expression predicate, RangeCondition condition) {

  /** Null for any other join. */
  static @Nullable RangeJoin of(Join join) {
    if (join.condition().isEmpty() || JoinTypes.kindOf(join.joinType()) == null) {
      return null;
    }
    var equi = Scala.orNull(ExtractEquiJoinKeys.unapply(join));
    Expression predicate = Scala.orNull(equi == null ? join.condition() : equi._4());
    RangeCondition condition =
        predicate == null ? null : RangeCondition.of(predicate, join.left().outputSet());
    if (predicate == null || condition == null) {
      return null;
    }
    List<List<Expression>> keys =
        equi == null
            ? List.of(List.of(), List.of())
            : List.of(asBytes(equi._2()), asBytes(equi._3()));
    return new RangeJoin(join, keys, predicate, condition);
  }

  /** The same condition as another type of join of other inputs. */
  RangeJoin as(JoinType type, LogicalPlan left, LogicalPlan right, JoinHint hint) {
    return Objects.requireNonNull(of(new Join(left, right, type, join.condition(), hint)));
  }

  JoinKind kind() {
    return Objects.requireNonNull(JoinTypes.kindOf(join.joinType()));
  }

  boolean hasKeys() {
    return !keys.get(0).isEmpty();
  }

  LogicalPlan side(Origin side) {
    return join.children().apply(side.index());
  }

  List<Expression> keys(Origin side) {
    return keys.get(side.index());
  }

  boolean preserves(Origin side) {
    return JoinTypes.preserves(join.joinType(), side.index());
  }

  /** Whether tasks may share a side's rows, which is so unless those must be output just once. */
  boolean canBroadcast(Origin side) {
    return JoinTypes.canSplit(join.joinType(), side.other().index());
  }

  private static List<Expression> asBytes(scala.collection.Seq<Expression> keys) {
    return Scala.<Expression>list(keys).stream().map(SparkVersion::withoutCollation).toList();
  }
}
