package dev.gallop.exec;

import dev.gallop.datasource.sql.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Moves rows as the join above it decides when it runs: to any number of tasks each, or to all by a
 * broadcast. Since rows may be dropped or repeated, no other operator may read the result, and so
 * to Spark this is no exchange.
 */
public final class GallopRoutedExchangeExec extends GallopRowsExec {
  private static final long serialVersionUID = 1L;

  private final String how;
  private final SparkPlan child;

  /** Takes a few words for EXPLAIN, such as "broadcast". */
  public GallopRoutedExchangeExec(String how, SparkPlan child) {
    this.how = how;
    this.child = child;
  }

  public SparkPlan child() {
    return child;
  }

  @Override
  public String nodeName() {
    return "GallopExchange";
  }

  @Override
  protected List<@Nullable Object> arguments() {
    return Arrays.asList(how, child);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return new GallopRoutedExchangeExec(how, children.get(0));
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seq(Scala.list(child.output()));
  }

  @Override
  protected String describe() {
    return how;
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return BlockShuffle.createMetrics(sparkContext());
  }

  /** The child's rows where they lie. The same tasks can be sampled first and moved afterwards. */
  @Override
  protected Tasks<TaskRows> doExecuteRows() {
    return Inputs.rows(child);
  }

  /** Shuffles rows with the child's columns. */
  public BlockShuffle route(Tasks<TaskRows> rows, Routers routers, int tasks) {
    return new BlockShuffle(this, rows, routers, tasks);
  }

  /** Collects rows with the child's columns, in the order of their tasks, and broadcasts them. */
  public BroadcastRows broadcast(Tasks<TaskRows> rows) {
    return BroadcastRows.collect(this, rows);
  }

  /**
   * The same for a scan of a few small files, which executors read sooner than the driver sends
   * them.
   */
  public BroadcastRows broadcastScan(long expectedRows) {
    return BroadcastRows.reread(this, ((GallopScanExec) child).executeRows(), expectedRows);
  }
}
