package dev.gallop.exec;

import dev.gallop.core.join.MergeJoin;
import dev.gallop.core.memory.Workspace;
import dev.gallop.datasource.scan.OrderedScan;
import dev.gallop.datasource.scan.ScanCounters;
import dev.gallop.datasource.scan.ScanTask;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.DataType;

/** One side of a join that is ready to run: what all tasks share, and each task's part. */
record JoinInput(Source source, List<ScanTask> tasks) {
  /** What all tasks share. */
  record Source(OrderedScan scan, ScanMetrics metrics) implements Serializable {
    List<DataType> types() {
      return Expressions.types(scan.outputs());
    }

    MergeJoin.Input open(ScanTask task, Workspace workspace, TaskContext context) {
      ScanCounters counters = new ScanCounters();
      TaskWorkspace.onCompletion(context, () -> metrics.add(counters, context));
      return new MergeJoin.Input(scan.open(task, workspace, counters), ValueType.layouts(types()));
    }
  }
}
