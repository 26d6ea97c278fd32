package dev.gallop.exec;

import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkOutput;
import java.util.List;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.exchange.REPARTITION_BY_NUM$;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.concurrent.Future;
import scala.math.BigInt;

/**
 * Moves every row to one partition, in blocks of columns: by Spark's hash, or by range. It is an
 * exchange like Spark's own to adaptive execution and to reuse, and any of Spark's operators can
 * read it.
 */
public final class GallopExchangeExec extends ExchangeNode {
  private static final long serialVersionUID = 1L;

  private final Partitioning partitioning;
  private final Option<RangeCuts> cuts;
  private final ShuffleOrigin origin;
  private final int cells;
  private final SparkPlan child;
  private scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;
  private transient @Nullable BlockShuffle shuffle;

  /**
   * Takes a {@code HashPartitioning}, or a {@code RangePartitioning} and its cuts.
   *
   * @param cells for a hash, a multiple of the partitions that blocks are kept apart by, or zero
   */
  public GallopExchangeExec(
      Partitioning partitioning,
      Option<RangeCuts> cuts,
      ShuffleOrigin origin,
      int cells,
      SparkPlan child) {
    this.partitioning = partitioning;
    this.cuts = cuts;
    this.origin = origin;
    this.cells = cells;
    this.child = child;
  }

  /**
   * For a strategy: a side of a join, moved to exactly the tasks of a side that stays. Adaptive
   * execution leaves their number alone.
   */
  @SuppressWarnings("ReferenceEquality")
  public static SparkPlan towards(
      Partitioning partitioning, @Nullable RangeCuts cuts, LogicalPlan side) {
    SparkPlan later = new PlanLater(side);
    GallopExchangeExec exchange =
        new GallopExchangeExec(
            partitioning, Scala.option(cuts), REPARTITION_BY_NUM$.MODULE$, 0, later);
    ShuffleRead earlier =
        side instanceof LogicalQueryStage stage ? ShuffleRead.of(stage.physicalPlan()) : null;
    if (earlier != null
        && earlier.exchange().origin == exchange.origin
        && earlier.exchange().cuts.equals(exchange.cuts)
        && ((LogicalQueryStage) side).physicalPlan().outputPartitioning().equals(partitioning)) {
      return later;
    }
    // It would otherwise inherit the join's link, and its stage would then stand for the whole
    // join.
    exchange.setLogicalLink(side);
    return exchange;
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(TreeNode<?> newChild) {
    return new GallopExchangeExec(partitioning, cuts, origin, cells, (SparkPlan) newChild);
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.iterator(
        List.<Object>of(partitioning, origin, "[plan_id=" + id() + "]").iterator());
  }

  @Override
  public int productArity() {
    return arguments().size();
  }

  @Override
  public Object productElement(int index) {
    return arguments().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof GallopExchangeExec;
  }

  // Spark's own hash code is over the same arguments.
  @SuppressWarnings("EqualsHashCode")
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GallopExchangeExec exchange && arguments().equals(exchange.arguments());
  }

  @Override
  public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics = Scala.map(BlockShuffle.createMetrics(sparkContext()));
    }
    return metrics;
  }

  @Override
  public Partitioning outputPartitioning() {
    return partitioning;
  }

  @Override
  public boolean supportsColumnar() {
    return SparkOutput.areFlat(Inputs.types(child));
  }

  @Override
  public int numMappers() {
    return shuffle().mappers();
  }

  @Override
  public int numPartitions() {
    return partitioning.numPartitions();
  }

  @Override
  public Option<Object> advisoryPartitionSize() {
    return Scala.option(null);
  }

  @Override
  public ShuffleOrigin shuffleOrigin() {
    return origin;
  }

  @Override
  public Future<MapOutputStatistics> mapOutputStatisticsFuture() {
    return shuffle().submit();
  }

  @Override
  public Statistics runtimeStatistics() {
    return new Statistics(
        BigInt.apply(longMetric(BlockShuffle.DATA_SIZE).value()),
        Scala.option(BigInt.apply(longMetric(BlockShuffle.ROWS).value())),
        Statistics.apply$default$3(),
        true);
  }

  @Override
  public RDD<?> getShuffleRDD(ShufflePartitionSpec[] specs) {
    Tasks<TaskRows> rows = shuffle().read(List.of(specs));
    return supportsColumnar()
        ? GallopRowsExec.toBatches(rows, this)
        : GallopRowsExec.toRows(rows, this);
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return GallopRowsExec.toBatches(shuffle().read(), this);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return GallopRowsExec.toRows(shuffle().read(), this);
  }

  @Override
  BlockShuffle shuffle() {
    return executeQuery(this::shuffleOnce);
  }

  private synchronized BlockShuffle shuffleOnce() {
    if (shuffle == null) {
      shuffle = new BlockShuffle(this, Inputs.rows(child), routers(), numPartitions(), cells);
    }
    return shuffle;
  }

  private Routers routers() {
    List<Attribute> columns = Scala.list(child.output());
    List<DataType> types = Inputs.types(child);
    int count = Math.max(cells, numPartitions());
    if (partitioning instanceof HashPartitioning hash) {
      List<Expression> keys =
          Expressions.bindAll(Scala.<Expression>list(hash.expressions()), columns);
      return () -> new HashRouter(keys, count, types);
    }
    List<SortOrder> ordering = Scala.list(((RangePartitioning) partitioning).ordering());
    List<Expression> keys =
        Expressions.bindAll(ordering.stream().map(SortOrder::child).toList(), columns);
    RangeCuts points = cuts.get();
    return () -> points.router(keys, types);
  }

  private List<Object> arguments() {
    return List.of(partitioning, cuts, origin, cells, child);
  }
}
