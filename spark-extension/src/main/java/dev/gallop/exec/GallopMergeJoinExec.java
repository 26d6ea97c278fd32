package dev.gallop.exec;

import dev.gallop.core.join.JoinKind;
import dev.gallop.core.key.KeyPart;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.PartitioningCollection;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** An equi-join of two inputs in key order, whose tasks hold the same keys. */
public final class GallopMergeJoinExec extends GallopJoinExec {
  private static final long serialVersionUID = 1L;

  /** Why the two sides' tasks hold the same keys. */
  public enum Pairing {
    /** Both are clustered by the keys, and Spark must keep them so. */
    CLUSTERED,
    /** They were cut together, in a way that Spark cannot describe and does not change. */
    FIXED
  }

  /**
   * How the join runs.
   *
   * @param parts the form of the keys, or null if each task chooses one for the keys that it gets
   * @param leftIsSmaller a guess
   */
  public record Choices(
      Decision decision, Pairing pairing, @Nullable List<KeyPart> parts, boolean leftIsSmaller)
      implements Serializable {}

  private final List<Boolean> nullSafe;
  private final JoinType joinType;
  private final Option<Expression> condition;
  private final Tasking tasking;
  private final Incidental<Choices> choices;

  /** The keys are most significant first. The output is any of the join's columns. */
  public GallopMergeJoinExec(
      Seq<Attribute> output,
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      List<Boolean> nullSafe,
      JoinType joinType,
      Option<Expression> condition,
      Tasking tasking,
      Incidental<Choices> choices,
      SparkPlan left,
      SparkPlan right) {
    super(output, leftKeys, rightKeys, left, right);
    this.nullSafe = nullSafe;
    this.joinType = joinType;
    this.condition = condition;
    this.tasking = tasking;
    this.choices = choices;
  }

  @Override
  protected List<@Nullable Object> arguments() {
    return Arrays.asList(
        output, leftKeys, rightKeys, nullSafe, joinType, condition, tasking, choices, left, right);
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return copy(output, tasking, children.get(0), children.get(1));
  }

  private GallopMergeJoinExec copy(
      Seq<Attribute> columns, Tasking allowed, SparkPlan first, SparkPlan second) {
    return new GallopMergeJoinExec(
        columns, leftKeys, rightKeys, nullSafe, joinType, condition, allowed, choices, first,
        second);
  }

  /** The same join with fewer columns, and with no tags. */
  public GallopMergeJoinExec withOutput(List<Attribute> columns) {
    return copy(Scala.seq(columns), tasking, left, right);
  }

  /** The same join, for where nothing above relies on its partitioning, or on its order. */
  public GallopMergeJoinExec relaxed(boolean anyPartitioning, boolean anyOrder) {
    boolean sortsBoth = left instanceof GallopSortExec && right instanceof GallopSortExec;
    Tasking free =
        new Tasking(
            tasking.splitsHotKeys() || (anyPartitioning && kind() != JoinKind.FULL),
            tasking.mayHash() || (anyOrder && sortsBoth),
            tasking.isChained());
    GallopMergeJoinExec relaxed = copy(output, free, left, right);
    relaxed.copyTagsFrom(this);
    return relaxed;
  }

  @Override
  public Decision decision() {
    return choices.get().decision();
  }

  @Override
  public AttributeSet producedAttributes() {
    return JoinTypes.producedAttributes(joinType);
  }

  @Override
  public InputOrder orderOf(int child) {
    return InputOrder.ofJoin(keysOf(child), nullSafe, joinType, child);
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    if (choices.get().pairing() == Pairing.FIXED) {
      return Scala.seq(Collections.nCopies(2, UnspecifiedDistribution$.MODULE$));
    }
    return Scala.seq(
        List.of(Distributions.clustered(keysOf(0)), Distributions.clustered(keysOf(1))));
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    List<SortOrder> ordering = new ArrayList<>();
    for (int key = 0; key < leftKeys.size() && !tasking.mayHash(); key++) {
      List<Expression> equal = new ArrayList<>();
      for (int side : orderedSides()) {
        List<SortOrder> below = Scala.list(children().apply(side).outputOrdering());
        equal.add(keysOf(side).get(key));
        if (key < below.size()
            && below.get(key).satisfies(InputOrder.ascending(keysOf(side).get(key), List.of()))) {
          equal.addAll(Scala.list(below.get(key).children()));
        }
      }
      equal = equal.stream().distinct().filter(this::isOutput).toList();
      if (equal.isEmpty()) {
        break;
      }
      ordering.add(InputOrder.ascending(equal.get(0), equal.subList(1, equal.size())));
    }
    return Scala.seq(ordering);
  }

  @Override
  public Partitioning outputPartitioning() {
    if (tasking.splitsHotKeys()) {
      return new UnknownPartitioning(0);
    }
    List<Partitioning> known = new ArrayList<>();
    orderedSides().forEach(side -> addKnown(children().apply(side).outputPartitioning(), known));
    // A child that is not planned yet has no count of partitions.
    int count =
        Math.max(
            left.outputPartitioning().numPartitions(), right.outputPartitioning().numPartitions());
    if (known.size() > 1) {
      return new PartitioningCollection(Scala.seq(known));
    }
    return known.isEmpty() ? new UnknownPartitioning(count) : known.get(0);
  }

  @Override
  protected String describe() {
    String extra = condition.isDefined() ? ", " + condition.get() : "";
    return listed(leftKeys)
        + ", "
        + listed(rightKeys)
        + ", "
        + joinType
        + extra
        + ", "
        + decision().outcome()
        + (tasking.mayHash() ? ", hashing a side that is small" : "");
  }

  boolean isChained() {
    return tasking.isChained();
  }

  /**
   * An exchange of Spark's inside a side that was planned in place would lose rows without a sign.
   */
  private void checkInPlace(SparkPlan side) {
    SparkPlan input = side instanceof GallopSortExec sort ? sort.child() : side;
    if (choices.get().parts() != null
        && ShuffleRead.of(input) == null
        && input.exists(node ->
            node instanceof ShuffleExchangeLike
                || node instanceof ShuffleQueryStageExec
                || node instanceof ReusedExchangeExec)) {
      throw new IllegalStateException(
          "Spark shuffled a side that Gallop had planned in place. Set spark.gallop.mode=off for this query:\n"
              + input);
    }
  }

  @Override
  protected Tasks<TaskRows> doExecuteRows() {
    checkInPlace(left);
    checkInPlace(right);
    Divisible<OrderedRows> leftUnits = divisible(left);
    Divisible<OrderedRows> rightUnits = divisible(right);
    if (!tasking.splitsHotKeys()
        || leftUnits == null
        || rightUnits == null
        || !leftUnits.shares().equals(rightUnits.shares())) {
      return join(
          Inputs.ordered(left, orderOf(0)),
          Inputs.ordered(right, orderOf(1)),
          choices.get().leftIsSmaller());
    }

    HotKeys shares =
        HotKeys.split(
            leftUnits,
            rightUnits,
            joinType,
            sparkContext().defaultParallelism(),
            settings().minTaskRows());
    boolean leftIsSmaller =
        LongStream.of(leftUnits.rowsByUnit()).sum() < LongStream.of(rightUnits.rowsByUnit()).sum();
    return join(
        leftUnits.execute(shares.left()), rightUnits.execute(shares.right()), leftIsSmaller);
  }

  private Tasks<TaskRows> join(
      Tasks<OrderedRows> leftRows, Tasks<OrderedRows> rightRows, boolean leftIsSmaller) {
    // The right side is the one that is hashed, and a merge is quickest where its keys are
    // distinct.
    boolean swapped =
        joinType instanceof RightOuter$ || (kind() == JoinKind.INNER && leftIsSmaller);
    SparkPlan first = swapped ? right : left;
    SparkPlan second = swapped ? left : right;
    List<Attribute> columns = Scala.list(first.output());
    columns.addAll(Scala.list(second.output()));
    MergeJob job =
        new MergeJob(
            kind(),
            Inputs.types(first),
            Inputs.types(second),
            condition.isDefined() ? Expressions.bind(condition.get(), columns) : null,
            choices.get().parts(),
            tasking.mayHash());
    if (joinType instanceof ExistenceJoin existence) {
      // The flag takes the place of the second side's columns.
      columns.add(first.output().size(), existence.exists());
    }
    JoinTask.Factory tasks = joinTasks(columns);
    return (swapped ? rightRows : leftRows)
        .zip(
            swapped ? leftRows : rightRows,
            (a, b, task) -> tasks.rows(task, workspace -> job.open(a, b, workspace)));
  }

  private @Nullable Divisible<OrderedRows> divisible(SparkPlan side) {
    return tasking.splitsHotKeys() && side instanceof OrderedExec ordered
        ? ordered.divisible()
        : null;
  }

  private void addKnown(Partitioning partitioning, List<Partitioning> known) {
    if (partitioning instanceof PartitioningCollection collection) {
      Scala.<Partitioning>list(collection.partitionings()).forEach(each -> addKnown(each, known));
    } else if (partitioning instanceof Expression keys
        ? isOutput(keys)
        : !(partitioning instanceof UnknownPartitioning)) {
      known.add(partitioning);
    }
  }

  private JoinKind kind() {
    return Objects.requireNonNull(JoinTypes.kindOf(joinType));
  }

  /** The sides that no null is put in for. */
  private List<Integer> orderedSides() {
    return switch (kind()) {
      case INNER -> List.of(0, 1);
      case FULL -> List.of();
      default -> List.of(joinType instanceof RightOuter$ ? 1 : 0);
    };
  }
}
