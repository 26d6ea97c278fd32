package dev.gallop.exec;

import dev.gallop.core.key.KeyEncoder;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * The order that a join wants of one side: ascending by some keys over that side's output.
 *
 * @param nulls what a null becomes in each key
 * @param keepsNulls false where rows with a null can be dropped, because they are never output
 */
public record InputOrder(
    List<Expression> keys, List<KeyEncoder.NullAs> nulls, List<Boolean> keepsNulls)
    implements Serializable {
  /** For a side of an equi-join. Nulls of the two sides differ wherever they must not match. */
  public static InputOrder ofJoin(
      List<Expression> keys, List<Boolean> nullSafe, JoinType type, int side) {
    boolean anyPreserved = JoinTypes.preserves(type, 0) || JoinTypes.preserves(type, 1);
    return new InputOrder(
        keys,
        nullSafe.stream()
            .map(safe ->
                side == 1 && anyPreserved && !safe
                    ? KeyEncoder.NullAs.SECOND_NULL
                    : KeyEncoder.NullAs.FIRST_NULL)
            .toList(),
        nullSafe.stream().map(safe -> safe || JoinTypes.preserves(type, side)).toList());
  }

  public static SortOrder ascending(Expression key, List<Expression> equal) {
    return new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(equal));
  }

  public static Seq<SortOrder> ascending(List<Expression> keys) {
    return Scala.seq(keys.stream().map(key -> ascending(key, List.of())).toList());
  }

  /** Whether a plan says that it has this order. */
  public boolean isReportedBy(SparkPlan plan) {
    return SortOrder.orderingSatisfies(plan.outputOrdering(), ascending(keys));
  }

  /** The same order, over the input of a projection. */
  public InputOrder over(List<NamedExpression> projections) {
    return new InputOrder(
        keys.stream().map(key -> Expressions.substitute(key, projections)).toList(),
        nulls,
        keepsNulls);
  }

  InputOrder boundTo(SparkPlan plan) {
    return new InputOrder(
        Expressions.bindAll(keys, Scala.<Attribute>list(plan.output())), nulls, keepsNulls);
  }
}
