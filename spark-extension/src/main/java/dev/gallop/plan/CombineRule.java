package dev.gallop.plan;

import dev.gallop.core.combine.Measure;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.exec.GallopCombineExec;
import dev.gallop.exec.GallopJoinExec;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Puts a combiner between a join and an aggregate that counts and sums by strings. Spark hashes
 * such a key for every row, which takes longer than the join that made the row. Spark's aggregate
 * stays, and merges the combiner's results.
 */
public final class CombineRule extends Rule<SparkPlan> {
  /** A measure, and the values that it is taken of. */
  private record Input(Measure measure, Expression values) {}

  @Override
  public SparkPlan apply(SparkPlan plan) {
    SparkPlan combined = plan instanceof HashAggregateExec aggregate ? combined(aggregate) : null;
    if (combined == null) {
      return plan.mapChildren(this::apply);
    }
    combined.copyTagsFrom(plan);
    return combined;
  }

  private static @Nullable SparkPlan combined(HashAggregateExec aggregate) {
    if (!(aggregate.child() instanceof GallopJoinExec join)
        || !join.supportsColumnar()
        || aggregate.groupingExpressions().isEmpty()
        || aggregate.aggregateExpressions().isEmpty()) {
      return null;
    }
    List<Attribute> output = new ArrayList<>();
    for (NamedExpression key : Scala.<NamedExpression>list(aggregate.groupingExpressions())) {
      if (!(key instanceof Attribute column) || !column.dataType().equals(DataTypes.StringType)) {
        return null;
      }
      output.add(column);
    }
    int keyCount = output.size();
    List<Expression> keysAndInputs = new ArrayList<>(output);
    List<Measure> measures = new ArrayList<>();
    List<AggregateExpression> merges = new ArrayList<>();
    for (AggregateExpression call :
        Scala.<AggregateExpression>list(aggregate.aggregateExpressions())) {
      boolean isPlain =
          call.mode() == Partial$.MODULE$ && !call.isDistinct() && call.filter().isEmpty();
      Input input = isPlain ? inputOf(call.aggregateFunction(), output.get(0)) : null;
      if (input == null) {
        return null;
      }
      measures.add(input.measure);
      keysAndInputs.add(input.values);
      output.addAll(Scala.list(call.aggregateFunction().inputAggBufferAttributes()));
      merges.add(
          new AggregateExpression(
              call.aggregateFunction(),
              PartialMerge$.MODULE$,
              false,
              call.filter(),
              call.resultId()));
    }
    return new HashAggregateExec(
        aggregate.requiredChildDistributionExpressions(),
        aggregate.isStreaming(),
        aggregate.numShufflePartitions(),
        aggregate.groupingExpressions(),
        Scala.seq(merges),
        aggregate.aggregateAttributes(),
        keyCount,
        aggregate.resultExpressions(),
        new GallopCombineExec(Scala.seq(output), Scala.seq(keysAndInputs), measures, join));
  }

  /** Null unless the function is a count or a sum of a column, with a buffer of one number. */
  private static @Nullable Input inputOf(AggregateFunction function, Attribute anyColumn) {
    if (function.children().size() != 1 || function.aggBufferAttributes().size() != 1) {
      return null;
    }
    Expression argument = function.children().head();
    if (function instanceof Count) {
      if (argument instanceof Literal constant && constant.value() != null) {
        return new Input(Measure.ROWS, anyColumn);
      }
      return argument instanceof Attribute ? new Input(Measure.COUNT, argument) : null;
    }
    // A short decimal's vector already holds its unscaled value.
    Expression values = argument instanceof UnscaledValue unscaled ? unscaled.child() : argument;
    if (!(function instanceof Sum) || !(values instanceof Attribute)) {
      return null;
    }
    if (function.dataType().equals(DataTypes.LongType)) {
      return new Input(Measure.LONG_SUM, values == argument ? Expressions.asLong(values) : values);
    }
    return values.dataType().equals(DataTypes.DoubleType)
        ? new Input(Measure.DOUBLE_SUM, values)
        : null;
  }
}
