package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.join.JoinKind;
import dev.gallop.core.join.MergeJoin;
import dev.gallop.datasource.scan.ScanTask;
import dev.gallop.datasource.sql.PairCondition;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What all tasks of a merge join share. Left and right are the kernel's.
 *
 * @param condition bound to the left columns followed by the right ones
 * @param outputColumns positions in that same list
 */
record JoinJob(
    JoinKind kind,
    JoinInput.Source left,
    JoinInput.Source right,
    @Nullable Expression condition,
    List<Integer> outputColumns,
    List<DataType> outputTypes,
    GallopSettings settings,
    JoinMetrics metrics)
    implements Serializable {

  /** Both sides' zones in one range of keys. */
  record Task(ScanTask left, ScanTask right) implements Serializable {}

  /** Whatever this opens is closed when the task ends, however it ends. */
  JoinOutput open(Task task, TaskContext context) {
    TaskWorkspace workspace = TaskWorkspace.open(context, settings, metrics);
    MergeJoin join =
        new MergeJoin(
            kind,
            left.open(task.left(), workspace, context),
            right.open(task.right(), workspace, context),
            condition == null ? null : new PairCondition(condition, left.types(), right.types()),
            workspace);
    TaskWorkspace.onCompletion(context, join::close);
    return new JoinOutput(join, this);
  }
}
