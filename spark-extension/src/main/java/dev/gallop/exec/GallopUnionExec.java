package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.cursor.MergingCursor;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.Layout;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A {@code UNION ALL} of ordered scans whose tasks hold the same keys. It merges them task by task.
 */
public final class GallopUnionExec extends GallopRowsExec implements OrderedExec {
  private static final long serialVersionUID = 1L;

  private final Seq<Attribute> output;
  private final Seq<Expression> keys;
  private final Partitioning partitioning;
  private final Seq<SparkPlan> scans;

  public GallopUnionExec(
      Seq<Attribute> output,
      Seq<Expression> keys,
      Partitioning partitioning,
      Seq<SparkPlan> scans) {
    this.output = output;
    this.keys = keys;
    this.partitioning = partitioning;
    this.scans = scans;
  }

  @Override
  protected List<@Nullable Object> arguments() {
    return Arrays.asList(output, keys, partitioning, scans);
  }

  @Override
  public Seq<SparkPlan> children() {
    return scans;
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return new GallopUnionExec(output, keys, partitioning, Scala.seq(children));
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public Partitioning outputPartitioning() {
    return partitioning;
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
    return MemoryMetrics.create(sparkContext());
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public @Nullable Divisible<OrderedRows> divisible() {
    return null;
  }

  @Override
  public Tasks<OrderedRows> executeOrdered() {
    List<Layout> layouts = ValueType.layouts(Inputs.types(this));
    GallopSettings settings = settings();
    MemoryMetrics memory = MemoryMetrics.of(this);
    List<SparkPlan> all = Scala.list(scans);
    Tasks<List<OrderedRows>> inputs =
        ((OrderedExec) all.get(0)).executeOrdered().map((rows, task) -> List.of(rows));
    for (SparkPlan scan : all.subList(1, all.size())) {
      inputs =
          inputs.zip(
              ((OrderedExec) scan).executeOrdered(),
              (earlier, rows, task) -> Stream.concat(earlier.stream(), Stream.of(rows)).toList());
    }
    return inputs.map((rows, task) ->
        new Merged(rows, layouts, TaskWorkspace.open(task, settings, memory), task));
  }

  @Override
  protected Tasks<TaskRows> doExecuteRows() {
    return executeAsRows();
  }

  private record Merged(
      List<OrderedRows> inputs, List<Layout> layouts, Workspace workspace, TaskContext task)
      implements OrderedRows {
    @Override
    public List<KeyPart> ranges() {
      return inputs.get(0).ranges();
    }

    @Override
    public Cursor open(List<KeyPart> parts) {
      return TaskScope.own(
          task,
          MergingCursor.of(
              inputs.stream().map(input -> input.open(parts)).toList(), layouts, workspace));
    }
  }
}
