package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.core.combine.Combiner;
import dev.gallop.datasource.sql.Evaluator;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkOutput;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.datasource.table.TableScan;
import dev.gallop.exec.GallopCombineExec;
import dev.gallop.exec.GallopJoinExec;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.GallopUnionExec;
import dev.gallop.table.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Counts and sums Gallop's columns before they become Spark's rows, because Spark takes longer to
 * aggregate a row than Gallop takes to join it. Spark's aggregate stays and merges the results,
 * unless each group's rows come together in one task.
 */
public final class CombineRule extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    SparkPlan combined = plan instanceof HashAggregateExec aggregate ? combined(aggregate) : null;
    if (combined == null) {
      return plan.mapChildren(this::apply);
    }
    combined.copyTagsFrom(plan);
    return combined;
  }

  private @Nullable SparkPlan combined(HashAggregateExec aggregate) {
    Spelling below =
        aggregate.child() instanceof HashAggregateExec partial && finishes(aggregate, partial)
            ? Spelling.of(partial)
            : null;
    if (below != null && below.comesInGroups()) {
      return finished(aggregate, below);
    }
    Spelling own = Spelling.of(aggregate);
    return own == null || own.buffers.isEmpty() ? null : merged(aggregate, own);
  }

  private static boolean finishes(HashAggregateExec aggregate, HashAggregateExec partial) {
    return aggregate.aggregateExpressions().forall(call -> call.mode() instanceof Final$)
        && aggregate.aggregateExpressions().size() == partial.aggregateExpressions().size()
        && partial.requiredChildDistributionExpressions().isEmpty()
        && keysOf(aggregate).equals(keysOf(partial));
  }

  private SparkPlan finished(HashAggregateExec aggregate, Spelling spelling) {
    List<NamedExpression> values = new ArrayList<>();
    for (AggregateExpression call : spelling.calls()) {
      DeclarativeAggregate function = (DeclarativeAggregate) call.aggregateFunction();
      List<NamedExpression> buffer =
          define(Scala.list(function.aggBufferAttributes()), spelling.buffers.get(values.size()));
      values.add(
          Plans.define(
              aggregate.aggregateAttributes().apply(values.size()),
              Expressions.substitute(function.evaluateExpression(), buffer)));
    }
    List<NamedExpression> output = new ArrayList<>();
    for (NamedExpression result : Scala.<NamedExpression>list(aggregate.resultExpressions())) {
      output.add(
          Plans.define(
              result.toAttribute(), Expressions.substitute(Expressions.unnamed(result), values)));
    }
    return new ProjectExec(Scala.seq(output), combiner(spelling, Combiner.Scope.GROUP));
  }

  private SparkPlan merged(HashAggregateExec aggregate, Spelling spelling) {
    List<NamedExpression> columns = new ArrayList<>(keysOf(aggregate));
    List<AggregateExpression> merges = new ArrayList<>();
    for (AggregateExpression call : spelling.calls()) {
      AggregateFunction function = call.aggregateFunction();
      columns.addAll(
          define(
              Scala.list(function.inputAggBufferAttributes()),
              spelling.buffers.get(merges.size())));
      merges.add(
          new AggregateExpression(
              function, PartialMerge$.MODULE$, false, call.filter(), call.resultId()));
    }
    return new HashAggregateExec(
        aggregate.requiredChildDistributionExpressions(),
        aggregate.isStreaming(),
        aggregate.numShufflePartitions(),
        Scala.seq(keysOf(aggregate)),
        Scala.seq(merges),
        aggregate.aggregateAttributes(),
        spelling.keys.size(),
        aggregate.resultExpressions(),
        new ProjectExec(Scala.seq(columns), combiner(spelling, Combiner.Scope.BATCH)));
  }

  private SparkPlan combiner(Spelling spelling, Combiner.Scope scope) {
    Measures measures = spelling.measures;
    return new GallopCombineExec(
        Scala.seq(
            Stream.concat(keysOf(spelling.partial).stream(), measures.results.stream()).toList()),
        Scala.seq(Stream.concat(spelling.keys.stream(), measures.inputs.stream()).toList()),
        measures.measures,
        scope,
        inAnyTasks(apply(spelling.input)));
  }

  private static SparkPlan inAnyTasks(SparkPlan input) {
    return input instanceof BatchScanExec source
            && source.scan() instanceof TableScan scan
            && source.outputPartitioning() instanceof UnknownPartitioning
        ? Nodes.replacing(source, scan, scan.inAnyTasks())
        : input;
  }

  private static List<NamedExpression> define(List<Attribute> columns, List<Expression> values) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> Plans.define(columns.get(i), values.get(i)))
        .toList();
  }

  private static List<Attribute> keysOf(HashAggregateExec aggregate) {
    return Scala.<NamedExpression>list(aggregate.groupingExpressions()).stream()
        .map(NamedExpression::toAttribute)
        .toList();
  }

  /**
   * A partial aggregate as measures of one of Gallop's outputs.
   *
   * @param buffers for each function
   */
  private record Spelling(
      HashAggregateExec partial,
      SparkPlan input,
      List<Expression> keys,
      Measures measures,
      List<List<Expression>> buffers) {

    static @Nullable Spelling of(HashAggregateExec partial) {
      SparkPlan child = partial.child();
      SparkPlan input = child instanceof ProjectExec project ? project.child() : child;
      if (!isGallops(input) || !input.supportsColumnar()) {
        return null;
      }
      List<NamedExpression> columns =
          child instanceof ProjectExec project ? Scala.list(project.projectList()) : List.of();
      UnaryOperator<Expression> toInput = expression -> Expressions.substitute(expression, columns);
      List<Expression> keys =
          Expressions.unnamed(Scala.<NamedExpression>list(partial.groupingExpressions())).stream()
              .map(toInput)
              .toList();
      Spelling spelling =
          new Spelling(partial, input, keys, new Measures(toInput), new ArrayList<>());
      for (AggregateExpression call : spelling.calls()) {
        List<Expression> buffer = spelling.measures.bufferOf(call);
        if (buffer == null) {
          return null;
        }
        spelling.buffers.add(buffer);
      }
      return keys.stream().allMatch(Spelling::isEqualByBits) ? spelling : null;
    }

    List<AggregateExpression> calls() {
      return Scala.list(partial.aggregateExpressions());
    }

    /** Whether the input's order starts with just the keys. */
    boolean comesInGroups() {
      List<Expression> unordered = new ArrayList<>(keys);
      for (SortOrder order : Scala.<SortOrder>list(input.outputOrdering())) {
        if (!unordered.removeIf(key -> order.children().exists(key::semanticEquals))) {
          return false;
        } else if (unordered.isEmpty()) {
          return true;
        }
      }
      return false;
    }

    private static boolean isGallops(SparkPlan plan) {
      return plan instanceof GallopJoinExec
          || plan instanceof GallopScanExec
          || plan instanceof GallopUnionExec
          || (plan instanceof BatchScanExec source
              && source.scan() instanceof TableScan
              && GallopSettings.mode(plan.conf()) != GallopSettings.Mode.OFF);
    }

    private static boolean isEqualByBits(Expression key) {
      return Evaluator.isQuick(key)
          && !Expressions.isFloating(key.dataType())
          && SparkOutput.areFlat(List.of(key.dataType()))
          && (ValueType.of(key.dataType()) != ValueType.STRING
              || key.dataType().equals(DataTypes.StringType));
    }
  }
}
