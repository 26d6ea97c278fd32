package dev.gallop.range;

import dev.gallop.core.range.RangeSpec;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.decision.Decision;
import dev.gallop.exec.BroadcastRows;
import dev.gallop.exec.ClusteredInputs;
import dev.gallop.exec.Distributions;
import dev.gallop.exec.GallopJoinExec;
import dev.gallop.exec.GallopRoutedExchangeExec;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.Incidental;
import dev.gallop.exec.Inputs;
import dev.gallop.exec.JoinTask;
import dev.gallop.exec.JoinTypes;
import dev.gallop.exec.TaskRows;
import dev.gallop.exec.Tasks;
import dev.gallop.plan.Plans;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** A join on inequalities. Where they are two general ones, it runs and is named as an IEJoin. */
public final class GallopRangeJoinExec extends GallopJoinExec {
  private static final long serialVersionUID = 1L;

  /**
   * How the join runs.
   *
   * @param buildRows the planner's guess, which may be wild
   * @param isFewFiles whether the build side is known to be a few small files
   */
  record Choices(Decision decision, Shape shape, Origin probe, double buildRows, boolean isFewFiles)
      implements Serializable {}

  private final JoinType joinType;
  private final Expression condition;
  private final Spread spread;
  private final Incidental<Choices> choices;

  /** The output is any of the join's columns. The condition is all but the keys. */
  public GallopRangeJoinExec(
      Seq<Attribute> output,
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType joinType,
      Expression condition,
      Spread spread,
      Incidental<Choices> choices,
      SparkPlan left,
      SparkPlan right) {
    super(output, leftKeys, rightKeys, left, right);
    this.joinType = joinType;
    this.condition = condition;
    this.spread = spread;
    this.choices = choices;
  }

  @Override
  protected List<@Nullable Object> arguments() {
    return Arrays.asList(
        output, leftKeys, rightKeys, joinType, condition, spread, choices, left, right);
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return new GallopRangeJoinExec(
        output,
        leftKeys,
        rightKeys,
        joinType,
        condition,
        spread,
        choices,
        children.get(0),
        children.get(1));
  }

  @Override
  public String nodeName() {
    return choices.get().shape().operator();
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
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seq(
        spread == Spread.HASH
            ? List.of(
                Distributions.clustered(keysOf(Origin.LEFT)),
                Distributions.clustered(keysOf(Origin.RIGHT)))
            : Collections.nCopies(2, UnspecifiedDistribution$.MODULE$));
  }

  /** Past a broadcast, the probes stay where they are. */
  @Override
  public Partitioning outputPartitioning() {
    Partitioning below = child(probe()).outputPartitioning();
    return spread == Spread.BROADCAST && below instanceof Expression keys && isOutput(keys)
        ? below
        : new UnknownPartitioning(0);
  }

  @Override
  protected String describe() {
    String keys = leftKeys.isEmpty() ? "" : listed(leftKeys) + ", " + listed(rightKeys) + ", ";
    return keys + joinType + ", " + condition + ", " + decision().outcome();
  }

  @Override
  protected Tasks<TaskRows> doExecuteRows() {
    SparkPlan probes = child(probe());
    SparkPlan build = child(probe().other());
    List<Attribute> columns = Scala.list(probes.output());
    columns.addAll(Scala.list(build.output()));
    RangeJob job = job(columns);
    if (joinType instanceof ExistenceJoin existence) {
      // The flag takes the place of the build side's columns.
      columns.add(probes.output().size(), existence.exists());
    }
    JoinTask.Factory tasks = joinTasks(columns);
    if (spread == Spread.BROADCAST) {
      BroadcastRows shared = broadcast((GallopRoutedExchangeExec) build);
      return Inputs.rows(probes)
          .map((rows, task) ->
              tasks.rows(task, workspace -> job.joinBroadcast(rows, shared, workspace)));
    }
    List<Tasks<TaskRows>> paired = pair(probes, build, job);
    boolean slides = spread == Spread.WINDOW;
    return paired
        .get(0)
        .zip(
            paired.get(1),
            (first, second, task) ->
                tasks.rows(
                    task,
                    workspace ->
                        slides
                            ? job.slide(first, second, workspace)
                            : job.join(first, second, workspace)));
  }

  private BroadcastRows broadcast(GallopRoutedExchangeExec build) {
    return choices.get().isFewFiles() && build.child() instanceof GallopScanExec
        ? build.broadcastScan((long) choices.get().buildRows())
        : build.broadcast(build.executeRows());
  }

  /** The tasks of the probes, and those of the build side. */
  private List<Tasks<TaskRows>> pair(SparkPlan probes, SparkPlan build, RangeJob job) {
    if (spread == Spread.RANGES) {
      return new RangeShuffle(
              job, (GallopRoutedExchangeExec) probes, (GallopRoutedExchangeExec) build)
          .run(choices.get().buildRows());
    }
    if (spread != Spread.HASH) {
      return List.of(Inputs.rows(probes), Inputs.rows(build));
    }
    List<Tasks<TaskRows>> sides = ClusteredInputs.rows(left, right, joinType);
    return List.of(sides.get(probe().index()), sides.get(probe().other().index()));
  }

  /** Takes the condition apart anew, since Spark has by now put its subqueries in. */
  private RangeJob job(List<Attribute> columns) {
    RangeCondition parts = Objects.requireNonNull(RangeCondition.of(condition, left.outputSet()));
    RangeSpec spec =
        new RangeSpec(
            Objects.requireNonNull(JoinTypes.kindOf(joinType)),
            parts.shape().method(),
            keysOf(probe()).stream().map(key -> ValueType.of(key.dataType()).keyKind()).toList(),
            parts.inequalities(probe()));
    return new RangeJob(
        spec,
        operands(parts, probe()),
        operands(parts, probe().other()),
        parts.rest() == null ? null : Expressions.bind(parts.rest(), columns),
        Expressions.bind(condition, columns));
  }

  private OperandPlan operands(RangeCondition parts, Origin side) {
    List<Attribute> columns = Scala.list(child(side).output());
    return new OperandPlan(
        Expressions.types(columns),
        Expressions.bindAll(keysOf(side), columns),
        Plans.allOf(Expressions.bindAll(parts.guards(side), columns)),
        Expressions.bindAll(parts.terms(side, probe()), columns),
        parts.safeRanges(side).stream()
            .map(safe ->
                new SafeRange(Expressions.bind(safe.term(), columns), safe.min(), safe.max()))
            .toList());
  }

  private Origin probe() {
    return choices.get().probe();
  }

  private SparkPlan child(Origin side) {
    return side == Origin.LEFT ? left : right;
  }

  private List<Expression> keysOf(Origin side) {
    return keysOf(side.index());
  }
}
