package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.sort.RowSorter;
import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Sorts each task's rows for the join above it. Rows with a null key that cannot match are dropped.
 */
public final class GallopSortExec extends GallopRowsExec implements OrderedExec {
  private static final long serialVersionUID = 1L;
  private static final String TIME = "sortTime";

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
    Job job =
        executeQuery(
            () ->
                new Job(
                    new InputOrder(Scala.list(keys), nulls, keepsNulls).boundTo(child),
                    Inputs.types(child),
                    settings(),
                    MemoryMetrics.of(this),
                    longMetric(TIME)));
    return input.map((rows, task) -> new Sort(job, rows, task));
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

  private record Job(
      InputOrder order,
      List<DataType> types,
      GallopSettings settings,
      MemoryMetrics memory,
      SQLMetric time)
      implements Serializable {}

  private static final class Sort implements OrderedRows {
    private final Job job;
    private final TaskRows input;
    private final TaskContext task;
    private @Nullable RowSorter sorter;
    private List<KeyPart> ranges = List.of();

    Sort(Job job, TaskRows input, TaskContext task) {
      this.job = job;
      this.input = input;
      this.task = task;
    }

    @Override
    public List<KeyPart> ranges() {
      sorted();
      return ranges;
    }

    @Override
    public Cursor open(List<KeyPart> parts) {
      Cursor cursor = sorted().open(parts);
      TaskWorkspace.onCompletion(task, cursor::close);
      return cursor;
    }

    private RowSorter sorted() {
      if (sorter == null) {
        long start = System.nanoTime();
        KeyedRows rows = new KeyedRows(input.open(), job.order, job.types);
        sorter =
            new RowSorter(
                rows.layouts(), rows.sortKey(), TaskWorkspace.open(task, job.settings, job.memory));
        TaskWorkspace.onCompletion(task, sorter::close);
        ranges = sorter.sort(rows, input.expectedRows());
        job.time.add(System.nanoTime() - start);
      }
      return sorter;
    }
  }
}
