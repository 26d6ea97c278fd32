package dev.gallop.exec;

import dev.gallop.core.key.KeyEncoder;
import dev.gallop.datasource.sql.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Sorts each task's rows for the join above it. Rows with a null key that cannot match are dropped.
 */
public final class GallopSortExec extends GallopRowsExec implements OrderedExec {
  private static final long serialVersionUID = 1L;
  private static final String TIME = "sortTime";
  private static final String ROWS = "rowsSorted";

  private final Seq<Expression> keys;
  private final List<KeyEncoder.NullAs> nulls;
  private final List<Boolean> keepsNulls;
  private final SparkPlan child;

  public GallopSortExec(
      Seq<Expression> keys,
      List<KeyEncoder.NullAs> nulls,
      List<Boolean> keepsNulls,
      SparkPlan child) {
    this.keys = keys;
    this.nulls = nulls;
    this.keepsNulls = keepsNulls;
    this.child = child;
  }

  public static GallopSortExec of(InputOrder order, SparkPlan child) {
    return new GallopSortExec(Scala.seq(order.keys()), order.nulls(), order.keepsNulls(), child);
  }

  public SparkPlan child() {
    return child;
  }

  @Override
  protected List<@Nullable Object> arguments() {
    return Arrays.asList(keys, nulls, keepsNulls, child);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return new GallopSortExec(keys, nulls, keepsNulls, children.get(0));
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seq(Scala.list(child.output()));
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return InputOrder.ascending(Scala.list(keys));
  }

  @Override
  protected String describe() {
    return listed(keys);
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    Map<String, SQLMetric> metrics = MemoryMetrics.create(sparkContext());
    metrics.put(
        TIME, SQLMetrics.createNanoTimingMetric(sparkContext(), "time to read and sort", -1));
    metrics.put(ROWS, SQLMetrics.createMetric(sparkContext(), "rows sorted"));
    return metrics;
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public Tasks<OrderedRows> executeOrdered() {
    return sort(Inputs.rows(child));
  }

  /** Sorts rows with the child's columns, for a join that has routed them itself. */
  public Tasks<OrderedRows> sort(Tasks<TaskRows> input) {
    TaskSort.Job job =
        executeQuery(() ->
            new TaskSort.Job(
                new InputOrder(Scala.list(keys), nulls, keepsNulls).boundTo(child),
                Inputs.types(child),
                settings(),
                MemoryMetrics.of(this),
                longMetric(TIME),
                longMetric(ROWS)));
    return input.map((rows, task) -> new TaskSort(job, rows, task));
  }

  @Override
  public @Nullable Divisible<OrderedRows> divisible() {
    ShuffleRead read = ShuffleRead.of(child);
    return read == null ? null : read.divisible(this::sort);
  }

  @Override
  protected Tasks<TaskRows> doExecuteRows() {
    return executeAsRows();
  }
}
