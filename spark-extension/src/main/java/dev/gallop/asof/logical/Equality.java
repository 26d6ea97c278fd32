package dev.gallop.asof.logical;

import dev.gallop.plan.Plans;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** A conjunct that makes a {@code by} key of one expression of each side. */
record Equality(Expression left, Expression right, boolean nullSafe) {

  /** Null for any other conjunct. */
  static @Nullable Equality of(Expression conjunct, LogicalPlan left, LogicalPlan right) {
    if (!(conjunct instanceof EqualTo || conjunct instanceof EqualNullSafe)) {
      return null;
    }
    Expression first = conjunct.children().head();
    Expression second = conjunct.children().last();
    boolean nullSafe = conjunct instanceof EqualNullSafe;
    if (first.references().isEmpty()
        || second.references().isEmpty()
        || !OrderedBytes.canOrder(first.dataType())) {
      return null;
    } else if (Plans.readsOnly(first, left) && Plans.readsOnly(second, right)) {
      return new Equality(first, second, nullSafe);
    }
    return Plans.readsOnly(second, left) && Plans.readsOnly(first, right)
        ? new Equality(second, first, nullSafe)
        : null;
  }
}
