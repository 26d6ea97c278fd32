package dev.gallop.exec;

import dev.gallop.core.combine.Measure;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Counts and sums within each batch of a join, for one of Spark's aggregates to merge. */
public final class GallopCombineExec extends GallopExec {
  private static final long serialVersionUID = 1L;
  private static final String ROWS = "numOutputRows";

  private final Seq<Attribute> output;
  private final Seq<Expression> keysAndInputs;
  private final List<Measure> measures;
  private final SparkPlan child;

  /** The output is the keys, followed by an aggregate buffer's column for each measure. */
  public GallopCombineExec(
      Seq<Attribute> output,
      Seq<Expression> keysAndInputs,
      List<Measure> measures,
      SparkPlan child) {
    this.output = output;
    this.keysAndInputs = keysAndInputs;
    this.measures = measures;
    this.child = child;
  }

  @Override
  protected List<@Nullable Object> arguments() {
    return Arrays.asList(output, keysAndInputs, measures, child);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return new GallopCombineExec(output, keysAndInputs, measures, children.get(0));
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  protected String describe() {
    return listed(keysAndInputs) + ", " + measures;
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return Map.of(ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows"));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return new ColumnarToRowExec(this).execute();
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    List<Attribute> input = Scala.list(child.output());
    List<Expression> bound = Expressions.bindAll(Scala.<Expression>list(keysAndInputs), input);
    List<DataType> inputTypes = Expressions.types(input);
    List<DataType> outputTypes = Expressions.types(Scala.<Attribute>list(output));
    List<Measure> wanted = measures;
    SQLMetric rows = longMetric(ROWS);
    return child
        .executeColumnar()
        .toJavaRDD()
        .<ColumnarBatch>mapPartitions(
            batches -> {
              CombineTask task = new CombineTask(bound, wanted, inputTypes, outputTypes);
              return IteratorUtils.transformedIterator(
                  batches,
                  batch -> {
                    ColumnarBatch combined = task.combine(batch);
                    rows.add(combined.numRows());
                    return combined;
                  });
            })
        .rdd();
  }
}
