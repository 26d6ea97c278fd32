package dev.gallop.plan;

import dev.gallop.core.combine.Measure;
import dev.gallop.core.vector.Layout;
import dev.gallop.datasource.sql.Evaluator;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Spells Spark's aggregate functions as a combiner's measures. */
final class Measures {
  final List<Measure> measures = new ArrayList<>();
  final List<Expression> inputs = new ArrayList<>();
  final List<Attribute> results = new ArrayList<>();

  private final UnaryOperator<Expression> toInput;

  /** Takes what rewrites a function's argument over the combiner's input. */
  Measures(UnaryOperator<Expression> toInput) {
    this.toInput = toInput;
  }

  /** The values of a call's buffer, over the results. Null if the combiner cannot make them. */
  @Nullable List<Expression> bufferOf(AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    if (!(call.mode() instanceof Partial$)
        || call.isDistinct()
        || call.filter().isDefined()
        || function.children().size() != 1) {
      return null;
    }
    Expression argument = toInput.apply(function.children().head());
    ValueType type = ValueType.of(argument.dataType());
    if (!Evaluator.isQuick(argument) || type == ValueType.OPAQUE) {
      return null;
    } else if (function instanceof Count) {
      return List.of(count(argument));
    } else if (function instanceof Min || function instanceof Max) {
      Measure extreme = function instanceof Min ? Measure.MIN : Measure.MAX;
      return type.layout() == Layout.BYTES
          ? null
          : List.of(add(extreme, argument, argument.dataType()));
    } else if (function instanceof Sum sum) {
      return sumOf(sum, argument);
    } else if (function instanceof Average average
        && average.sumDataType().equals(DataTypes.DoubleType)) {
      return List.of(orZero(doubleSum(argument)), count(argument));
    }
    return null;
  }

  private @Nullable List<Expression> sumOf(Sum sum, Expression argument) {
    DataType type = sum.dataType();
    if (ValueType.of(type) == ValueType.LONG_DECIMAL
        && ValueType.of(argument.dataType()) == ValueType.SHORT_DECIMAL) {
      Expression total = add(Measure.WIDE_SUM, argument, type);
      return List.of(orZero(total), new IsNull(total));
    } else if (sum.aggBufferAttributes().size() != 1) {
      return null;
    } else if (type.equals(DataTypes.LongType)) {
      return List.of(add(wraps(sum) ? Measure.WRAPPING_SUM : Measure.EXACT_SUM, argument, type));
    }
    return type.equals(DataTypes.DoubleType) ? List.of(doubleSum(argument)) : null;
  }

  /** Asks the function itself, since each version of Spark keeps its mode in another place. */
  private static boolean wraps(Sum sum) {
    Literal greatest = new Literal(Long.MAX_VALUE, DataTypes.LongType);
    try {
      Scala.rewrite(
              sum.mergeExpressions().head(), part -> part instanceof Attribute ? greatest : null)
          .eval(null);
      return true;
    } catch (ArithmeticException overflow) {
      return false;
    }
  }

  private Expression count(Expression argument) {
    if (!argument.nullable() || Evaluator.isVectorized(argument)) {
      return add(argument.nullable() ? Measure.COUNT : Measure.ROWS, argument, DataTypes.LongType);
    }
    // Ones and zeros are looked up and added in half the passes that values and null flags take.
    Expression one =
        new If(
            new IsNull(argument),
            new Literal(0L, DataTypes.LongType),
            new Literal(1L, DataTypes.LongType));
    return orZero(add(Measure.WRAPPING_SUM, one, DataTypes.LongType));
  }

  private Expression doubleSum(Expression argument) {
    boolean isInteger = Expressions.isInteger(argument.dataType());
    return add(
        Measure.DOUBLE_SUM,
        isInteger ? argument : Expressions.widened(argument, DataTypes.DoubleType),
        DataTypes.DoubleType);
  }

  private static Expression orZero(Expression total) {
    return new Coalesce(
        Scala.seq(
            List.of(
                total,
                Expressions.widened(new Literal(0, DataTypes.IntegerType), total.dataType()))));
  }

  private Attribute add(Measure measure, Expression input, DataType type) {
    for (int i = 0; i < measures.size(); i++) {
      if (measures.get(i) == measure && inputs.get(i).semanticEquals(input)) {
        return results.get(i);
      }
    }
    Literal typed = new Literal(measure.isCount() ? (Object) 0L : null, type);
    measures.add(measure);
    inputs.add(input);
    results.add(Plans.alias(typed, measure.name().toLowerCase(Locale.ROOT)).toAttribute());
    return results.get(results.size() - 1);
  }
}
