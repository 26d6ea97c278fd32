package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.join.JoinKind;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.TaskListRdd;
import dev.gallop.decision.Decision;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.PartitioningCollection;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** An equi-join of two ordered scans, with one task for each range of keys. */
public final class GallopMergeJoinExec extends GallopExec {
  private static final long serialVersionUID = 1L;

  /** How the join runs. */
  public record Choices(Decision decision, int tasks, GallopSettings settings)
      implements Serializable {}

  private final Seq<Attribute> output;
  private final Seq<Expression> leftKeys;
  private final Seq<Expression> rightKeys;
  private final List<Boolean> nullSafe;
  private final JoinType joinType;
  private final Option<Expression> condition;
  private final Incidental<Choices> choices;
  private final SparkPlan left;
  private final SparkPlan right;

  /** The keys are most significant first. The output is any of the join's columns. */
  public GallopMergeJoinExec(
      Seq<Attribute> output,
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      List<Boolean> nullSafe,
      JoinType joinType,
      Option<Expression> condition,
      Incidental<Choices> choices,
      SparkPlan left,
      SparkPlan right) {
    this.output = output;
    this.leftKeys = leftKeys;
    this.rightKeys = rightKeys;
    this.nullSafe = nullSafe;
    this.joinType = joinType;
    this.condition = condition;
    this.choices = choices;
    this.left = left;
    this.right = right;
  }

  @Override
  List<@Nullable Object> arguments() {
    return Arrays.asList(
        output, leftKeys, rightKeys, nullSafe, joinType, condition, choices, left, right);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(left, right));
  }

  @Override
  SparkPlan withChildren(List<SparkPlan> children) {
    return new GallopMergeJoinExec(
        output,
        leftKeys,
        rightKeys,
        nullSafe,
        joinType,
        condition,
        choices,
        children.get(0),
        children.get(1));
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return joinType instanceof ExistenceJoin existence
        ? existence.exists().references()
        : AttributeSet$.MODULE$.empty();
  }

  @Override
  public boolean supportsColumnar() {
    return left.supportsColumnar();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    List<SortOrder> ordering = new ArrayList<>();
    for (int key = 0; key < leftKeys.size(); key++) {
      List<Expression> equal = new ArrayList<>();
      for (Seq<Expression> keys : orderedKeys()) {
        if (isOutput(keys.apply(key))) {
          equal.add(keys.apply(key));
        }
      }
      if (equal.isEmpty()) {
        break;
      }
      ordering.add(ascending(equal.get(0), equal.subList(1, equal.size())));
    }
    return Scala.seq(ordering);
  }

  /** Not a hash partitioning, so Spark never pairs these partitions with another plan's. */
  @Override
  public Partitioning outputPartitioning() {
    int tasks = choices.get().tasks();
    List<Partitioning> known = new ArrayList<>();
    for (Seq<Expression> side : orderedKeys()) {
      List<Expression> keys = Scala.list(side);
      if (keys.stream().allMatch(this::isOutput)) {
        List<SortOrder> ordering = keys.stream().map(key -> ascending(key, List.of())).toList();
        known.add(new RangePartitioning(Scala.seq(ordering), tasks));
      }
    }
    if (known.size() > 1) {
      return new PartitioningCollection(Scala.seq(known));
    }
    return known.isEmpty() ? new UnknownPartitioning(tasks) : known.get(0);
  }

  @Override
  String describe() {
    String extra = condition.isDefined() ? ", " + condition.get() : "";
    return listed(leftKeys)
        + ", "
        + listed(rightKeys)
        + ", "
        + joinType
        + extra
        + ", "
        + choices.get().decision().outcome();
  }

  @Override
  Map<String, SQLMetric> createMetrics() {
    return JoinMetrics.create(sparkContext());
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return run(job -> (task, context) -> job.open(task, context).batches(), ColumnarBatch.class);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return run(job -> (task, context) -> job.open(task, context).rows(), InternalRow.class);
  }

  private JoinKind kind() {
    return Objects.requireNonNull(JoinTypes.kindOf(joinType));
  }

  /** The keys of each side that no null is put in for. */
  private List<Seq<Expression>> orderedKeys() {
    return switch (kind()) {
      case INNER -> List.of(leftKeys, rightKeys);
      case FULL -> List.of();
      default -> List.of(joinType instanceof RightOuter$ ? rightKeys : leftKeys);
    };
  }

  private boolean isOutput(Expression key) {
    return key.references().subsetOf(outputSet());
  }

  private static SortOrder ascending(Expression key, List<Expression> equal) {
    return new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(equal));
  }

  private <T> RDD<T> run(Function<JoinJob, TaskListRdd.Body<JoinJob.Task, T>> body, Class<T> type) {
    GallopScanExec leftScan = (GallopScanExec) left;
    GallopScanExec rightScan = (GallopScanExec) right;
    // The kernel is quickest where right keys are distinct, as the smaller side's more often are.
    boolean swapped =
        joinType instanceof RightOuter$
            || (kind() == JoinKind.INNER && leftScan.plannedRows() < rightScan.plannedRows());
    JoinInput leftInput = leftScan.toInput(Scala.list(leftKeys));
    JoinInput rightInput = rightScan.toInput(Scala.list(rightKeys));
    JoinInput first = swapped ? rightInput : leftInput;
    JoinInput second = swapped ? leftInput : rightInput;

    List<Attribute> columns = Scala.list((swapped ? right : left).output());
    int firstCount = columns.size();
    columns.addAll(Scala.list((swapped ? left : right).output()));
    List<ExprId> ids = columns.stream().map(Attribute::exprId).toList();
    List<Attribute> wanted = Scala.list(output);
    // An existence join's flag is in neither side. It takes the place of the second side's columns.
    List<Integer> positions =
        wanted.stream()
            .map(column -> ids.indexOf(column.exprId()))
            .map(at -> at < 0 ? firstCount : at)
            .toList();
    JoinJob job =
        new JoinJob(
            kind(),
            first.source(),
            second.source(),
            condition.isDefined() ? Expressions.bind(condition.get(), columns) : null,
            positions,
            Expressions.types(wanted),
            choices.get().settings(),
            JoinMetrics.of(this));
    List<JoinJob.Task> tasks =
        IntStream.range(0, first.tasks().size())
            .mapToObj(i -> new JoinJob.Task(first.tasks().get(i), second.tasks().get(i)))
            .toList();
    return new TaskListRdd<>(sparkContext(), tasks, JoinJob.Task.class, body.apply(job), type);
  }
}
