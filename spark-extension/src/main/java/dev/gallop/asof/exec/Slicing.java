package dev.gallop.asof.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.asof.AsOfRules;
import dev.gallop.core.asof.SliceRouter;
import dev.gallop.core.asof.TimeSlices;
import dev.gallop.core.vector.Selection;
import dev.gallop.datasource.sql.Evaluator;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.exec.Divisible;
import dev.gallop.exec.GallopRoutedExchangeExec;
import dev.gallop.exec.GallopSortExec;
import dev.gallop.exec.Inputs;
import dev.gallop.exec.OrderedRows;
import dev.gallop.exec.Routers;
import dev.gallop.exec.Sample;
import dev.gallop.exec.ShuffleRead;
import dev.gallop.exec.TaskRows;
import dev.gallop.exec.Tasks;
import dev.gallop.plan.Division;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Shuffles both sides so that a group too large for one task is cut by time. */
final class Slicing {
  /** Enough to find any group that fills a task, and to cut it evenly. */
  private static final int SAMPLE_ROWS = 20_000;

  /** A guess at a value's size in a sort. */
  private static final int VALUE_BYTES = 12;

  /** A partition is hot if it holds this many cores' shares, or else most of all the rows. */
  private static final double HOT_SHARES = 4;

  private static final double MOST = 0.7;

  /** A second shuffle pays only for a partition of this many small tasks. */
  private static final int MIN_HOT_TASKS = 8;

  private Slicing() {}

  /** The two sides sliced, if hashing them has put too many rows in one partition. */
  static @Nullable Paired ifHot(
      SparkPlan left, SparkPlan right, AsOfJob job, SparkSession session) {
    if (!(left instanceof GallopSortExec leftSort && right instanceof GallopSortExec rightSort)) {
      return null;
    }
    Divisible<OrderedRows> leftUnits = leftSort.divisible();
    Divisible<OrderedRows> rightUnits = rightSort.divisible();
    if (leftUnits == null || rightUnits == null) {
      return null;
    }
    leftUnits.startCounting();
    long[] rightRows = rightUnits.rowsByUnit();
    long[] leftRows = leftUnits.rowsByUnit();
    long[] rows = new long[leftRows.length];
    Arrays.setAll(rows, unit -> leftRows[unit] + rightRows[unit]);
    int atOnce = Math.min(session.sparkContext().defaultParallelism(), rows.length);
    long longest = LongStream.of(rows).max().orElse(0);
    if (atOnce < 2
        || longest < MIN_HOT_TASKS * GallopSettings.of(left.conf()).minTaskRows()
        || longest < Math.min(MOST, HOT_SHARES / atOnce) * LongStream.of(rows).sum()) {
      return null;
    }
    return run(leftSort, again(leftSort), rightSort, again(rightSort), job, session);
  }

  /** Each exchange holds the rows that the sort beside it would otherwise read. */
  static Paired run(
      GallopSortExec leftSort,
      GallopRoutedExchangeExec left,
      GallopSortExec rightSort,
      GallopRoutedExchangeExec right,
      AsOfJob job,
      SparkSession session) {
    Tasks<TaskRows> leftRows = left.executeRows();
    Tasks<TaskRows> rightRows = right.executeRows();
    Sample sample =
        Sample.of(toSample(left, leftRows), job.left().keys(), job.left().types(), SAMPLE_ROWS);
    Sample other =
        Sample.of(toSample(right, rightRows), job.right().keys(), job.right().types(), SAMPLE_ROWS);
    Selection all = Selection.range(0, other.weights().size());
    for (int key = 0; key < sample.columns().size(); key++) {
      sample.columns().get(key).append(other.columns().get(key), all);
    }
    sample.weights().append(other.weights(), all);

    long rows = sample.totalRows() + other.totalRows();
    double values =
        (double) sample.totalRows() * job.left().types().size()
            + (double) other.totalRows() * job.right().types().size();
    int tasks = Division.taskCount(rows, VALUE_BYTES * values, session);
    // With a filter, each slice is given all the right rows that come before it.
    int wanted =
        job.filter() == null ? tasks : Math.min(tasks, session.sparkContext().defaultParallelism());
    TimeSlices slices =
        TimeSlices.of(
            sample.columns(), sample.weights(), job.right().columns(), Math.max(1, rows / wanted));
    int others =
        job.left().by().isEmpty()
            ? (slices.count() > 0 ? 0 : 1)
            : Math.max(1, tasks - slices.count());
    SliceRouter.Repeats repeats =
        job.filter() == null ? SliceRouter.Repeats.CLOSEST : SliceRouter.Repeats.ALL;
    int count = slices.count() + others;
    return Paired.sorted(
        leftSort.sort(
            left.route(
                    leftRows,
                    routers(slices, job.left(), job.rules(), SliceRouter.Repeats.NONE, others),
                    count)
                .read()),
        rightSort.sort(
            right
                .route(rightRows, routers(slices, job.right(), job.rules(), repeats, others), count)
                .read()));
  }

  /** The input of a sort's exchange, which more tasks can read than the hot partition. */
  private static GallopRoutedExchangeExec again(GallopSortExec sort) {
    ShuffleRead read = Objects.requireNonNull(ShuffleRead.of(sort.child()));
    return new GallopRoutedExchangeExec("by time", unobserved(read.exchange().child()));
  }

  private static Tasks<TaskRows> toSample(GallopRoutedExchangeExec side, Tasks<TaskRows> rows) {
    SparkPlan plain = unobserved(side.child());
    return plain.equals(side.child()) ? rows : Inputs.rows(plain);
  }

  /** A stage that runs a second time must not add to what {@code Dataset.observe} counts. */
  private static SparkPlan unobserved(SparkPlan plan) {
    if (plan instanceof CollectMetricsExec observer) {
      return unobserved(observer.child());
    }
    return plan instanceof ShuffleExchangeLike || plan instanceof BroadcastExchangeLike
        ? plan
        : plan.mapChildren(Slicing::unobserved);
  }

  private static Routers routers(
      TimeSlices slices,
      AsOfJob.Side side,
      AsOfRules rules,
      SliceRouter.Repeats repeats,
      int others) {
    Expression task =
        others > 1
            ? new HashPartitioning(Scala.seq(side.by()), others).partitionIdExpression()
            : new Literal(0, DataTypes.IntegerType);
    return () ->
        new SliceRouter(
            slices, side.columns(), rules, repeats, Evaluator.of(task, side.types())::evaluate);
  }
}
