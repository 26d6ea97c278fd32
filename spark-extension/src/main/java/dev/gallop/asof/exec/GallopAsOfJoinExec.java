package dev.gallop.asof.exec;

import dev.gallop.GallopSettings;
import dev.gallop.asof.logical.GallopAsOf;
import dev.gallop.core.asof.AsOfColumns;
import dev.gallop.core.asof.Gaps;
import dev.gallop.core.asof.Thinning;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.shuffle.Router;
import dev.gallop.core.vector.RowSource;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.exec.BroadcastRows;
import dev.gallop.exec.Distributions;
import dev.gallop.exec.GallopJoinExec;
import dev.gallop.exec.GallopRoutedExchangeExec;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.GallopSortExec;
import dev.gallop.exec.Incidental;
import dev.gallop.exec.InputOrder;
import dev.gallop.exec.Inputs;
import dev.gallop.exec.JoinTask;
import dev.gallop.exec.MemoryMetrics;
import dev.gallop.exec.OrderedRows;
import dev.gallop.exec.ScanPlan;
import dev.gallop.exec.TaskRows;
import dev.gallop.exec.TaskWorkspace;
import dev.gallop.exec.Tasks;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** An as-of join of two inputs in order of group and time, or of time alone. */
public final class GallopAsOfJoinExec extends GallopJoinExec {
  private static final long serialVersionUID = 1L;

  public static final String NAME = "GallopAsOfJoin";

  /**
   * How the join runs.
   *
   * @param byGroup whether the sides are in order of group and time, rather than of time alone
   */
  public record Method(GallopAsOf.Options options, Arrangement arrangement, boolean byGroup)
      implements Serializable {}

  private final Option<Expression> reach;
  private final Option<Expression> filter;
  private final Method method;
  private final Incidental<Decision> decision;

  /** The keys are columns, most significant first, with the time last. */
  public GallopAsOfJoinExec(
      Seq<Attribute> output,
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      Option<Expression> reach,
      Option<Expression> filter,
      Method method,
      Incidental<Decision> decision,
      SparkPlan left,
      SparkPlan right) {
    super(output, leftKeys, rightKeys, left, right);
    this.reach = reach;
    this.filter = filter;
    this.method = method;
    this.decision = decision;
  }

  /** The order of a side by all its keys. Rows with a null are kept only if they may be output. */
  public static InputOrder orderOf(List<Expression> keys, GallopAsOf.Options options, int side) {
    List<Boolean> keepsNulls = new ArrayList<>();
    for (int key = 0; key < keys.size(); key++) {
      boolean matches = key < keys.size() - 1 && options.nullSafe().get(key);
      keepsNulls.add(matches || (side == 0 && options.rules().keepsUnmatched()));
    }
    return new InputOrder(
        keys, Collections.nCopies(keys.size(), KeyEncoder.NullAs.FIRST_NULL), keepsNulls);
  }

  @Override
  protected List<@Nullable Object> arguments() {
    return Arrays.asList(output, leftKeys, rightKeys, reach, filter, method, decision, left, right);
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return new GallopAsOfJoinExec(
        output,
        leftKeys,
        rightKeys,
        reach,
        filter,
        method,
        decision,
        children.get(0),
        children.get(1));
  }

  @Override
  public Decision decision() {
    return decision.get();
  }

  @Override
  public InputOrder orderOf(int child) {
    InputOrder all = orderOf(keysOf(child), method.options, child);
    int last = leftKeys.size() - 1;
    return method.byGroup
        ? all
        : new InputOrder(
            List.of(all.keys().get(last)),
            List.of(all.nulls().get(last)),
            List.of(all.keepsNulls().get(last)));
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    if (method.arrangement != Arrangement.HASHED) {
      return Scala.seq(Collections.nCopies(2, UnspecifiedDistribution$.MODULE$));
    }
    return Scala.seq(
        Stream.of(0, 1)
            .map(side -> Distributions.clustered(keysOf(side).subList(0, leftKeys.size() - 1)))
            .toList());
  }

  /** Left rows stay in their tasks, except where the tasks are made as the join runs. */
  @Override
  public Partitioning outputPartitioning() {
    Partitioning below = left.outputPartitioning();
    boolean stays =
        switch (method.arrangement) {
          case IN_PLACE, SEEDED, BROADCAST_RIGHT -> true;
          case HASHED, SLICED, BROADCAST_LEFT -> false;
        };
    return stays && below instanceof Expression keys && isOutput(keys)
        ? below
        : new UnknownPartitioning(stays ? below.numPartitions() : 0);
  }

  /** A sweep sorts by group if its memory runs out, and a shuffle may be joined cell by cell. */
  @Override
  public Seq<SortOrder> outputOrdering() {
    boolean keepsOrder =
        method.byGroup
            && !method.options.rules().allTies()
            && method.arrangement != Arrangement.HASHED;
    return InputOrder.ascending(
        keysOf(0).stream().takeWhile(key -> keepsOrder && isOutput(key)).toList());
  }

  @Override
  protected String describe() {
    return listed(leftKeys)
        + ", "
        + listed(rightKeys)
        + ", "
        + method.options
        + (reach.isDefined() ? ", within " + reach.get() : "")
        + (filter.isDefined() ? ", where " + filter.get() : "")
        + ", "
        + decision().outcome();
  }

  @Override
  protected Tasks<TaskRows> doExecuteRows() {
    List<Attribute> columns = Scala.list(left.output());
    columns.addAll(Scala.list(right.output()));
    AsOfJob job =
        new AsOfJob(
            method.options.rules(),
            AsOfJob.Side.of(left, keysOf(0)),
            AsOfJob.Side.of(right, keysOf(1)),
            reach.isDefined() ? Expressions.bind(reach.get(), columns) : null,
            filter.isDefined() ? Expressions.bind(filter.get(), columns) : null,
            method.byGroup);
    JoinTask.Factory tasks = joinTasks(columns);
    Paired sides =
        switch (method.arrangement) {
          case IN_PLACE -> new Paired(ordered(0), firstStage(job).unseeded());
          case SEEDED -> new Paired(ordered(0), firstStage(job).seeded(this::mayHaveLeftRows));
          case HASHED -> hashed(job);
          case SLICED ->
              Slicing.run(
                  sortOf(left), exchangeOf(left), sortOf(right), exchangeOf(right), job, session());
          case BROADCAST_RIGHT -> broadcastRight();
          case BROADCAST_LEFT -> broadcastLeft(job);
        };
    return sides
        .left()
        .zip(
            sides.right(),
            (a, b, task) -> tasks.rows(task, workspace -> job.open(a, b, workspace)));
  }

  private FirstStage firstStage(AsOfJob job) {
    return new FirstStage((GallopScanExec) right, job, settings());
  }

  private boolean mayHaveLeftRows(int task) {
    ScanPlan plan = left instanceof GallopScanExec scan ? scan.plan() : null;
    return plan == null || plan.shares().get(task).size() > 0;
  }

  private Paired hashed(AsOfJob job) {
    Paired sliced = Slicing.ifHot(left, right, job, session());
    return sliced != null ? sliced : Paired.sorted(ordered(0), ordered(1));
  }

  private Paired broadcastRight() {
    Tasks<OrderedRows> leftRows = ordered(0);
    return Paired.sorted(leftRows, sortOf(right).sort(inEach(broadcast(right), leftRows.count())));
  }

  private Paired broadcastLeft(AsOfJob job) {
    BroadcastRows probes = broadcast(left);
    GallopSettings settings = settings();
    MemoryMetrics memory = MemoryMetrics.of(this);
    Tasks<TaskRows> closest =
        exchangeOf(right)
            .executeRows()
            .map((rows, task) ->
                () -> {
                  AsOfColumns columns = job.right().columns();
                  Gaps gaps =
                      new Gaps(
                          job.rules().direction(), probes.open(), job.left().columns(), columns);
                  RowSource thinned =
                      new Thinning(
                          rows.open(),
                          gaps,
                          job.rules(),
                          columns,
                          TaskWorkspace.open(task, settings, memory));
                  TaskWorkspace.onCompletion(task, thinned::close);
                  return thinned;
                });
    return Paired.sorted(
        sortOf(left).sort(inEach(probes, 1)),
        sortOf(right).sort(exchangeOf(right).route(closest, () -> Router::toFirstTask, 1).read()));
  }

  private Tasks<TaskRows> inEach(BroadcastRows rows, int tasks) {
    return Tasks.of(
        sparkContext(), Collections.nCopies(tasks, 0), Integer.class, (unused, task) -> rows);
  }

  private static BroadcastRows broadcast(SparkPlan side) {
    return exchangeOf(side).broadcast(exchangeOf(side).executeRows());
  }

  private Tasks<OrderedRows> ordered(int side) {
    return Inputs.ordered(children().apply(side), orderOf(side));
  }

  private static GallopSortExec sortOf(SparkPlan side) {
    return (GallopSortExec) side;
  }

  private static GallopRoutedExchangeExec exchangeOf(SparkPlan side) {
    return (GallopRoutedExchangeExec) sortOf(side).child();
  }
}
