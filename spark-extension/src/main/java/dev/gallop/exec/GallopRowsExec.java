package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.sql.SparkOutput;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * An operator whose output is rows with payload on demand. Gallop's operators take those as they
 * are. Spark's get batches, or rows if a type is nested or user-defined.
 */
public abstract class GallopRowsExec extends GallopExec {
  private static final long serialVersionUID = 1L;

  /** Read children through {@link Inputs}. The closures must not capture this node. */
  protected abstract Tasks<TaskRows> doExecuteRows();

  public final Tasks<TaskRows> executeRows() {
    return executeQuery(this::doExecuteRows);
  }

  @Override
  public final boolean supportsColumnar() {
    return SparkOutput.areFlat(Inputs.types(this));
  }

  @Override
  public final RDD<ColumnarBatch> doExecuteColumnar() {
    return toBatches(doExecuteRows(), this);
  }

  @Override
  public final RDD<InternalRow> doExecute() {
    return toRows(doExecuteRows(), this);
  }

  protected final GallopSettings settings() {
    return GallopSettings.of(conf());
  }

  static RDD<ColumnarBatch> toBatches(Tasks<TaskRows> tasks, SparkPlan plan) {
    return outputs(tasks, plan).flatten(ColumnarBatch.class, (output, task) -> output.batches());
  }

  static RDD<InternalRow> toRows(Tasks<TaskRows> tasks, SparkPlan plan) {
    return outputs(tasks, plan).flatten(InternalRow.class, (output, task) -> output.rows());
  }

  private static Tasks<SparkOutput> outputs(Tasks<TaskRows> tasks, SparkPlan plan) {
    List<DataType> types = Inputs.types(plan);
    int batchSize = GallopSettings.of(plan.conf()).batchSize();
    return tasks.map((rows, task) -> new SparkOutput(rows.open(), types, batchSize));
  }
}
