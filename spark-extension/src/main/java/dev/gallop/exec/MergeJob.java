package dev.gallop.exec;

import dev.gallop.core.join.HashJoin;
import dev.gallop.core.join.HashedRows;
import dev.gallop.core.join.JoinCondition;
import dev.gallop.core.join.JoinKind;
import dev.gallop.core.join.MergeJoin;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import dev.gallop.datasource.sql.PairCondition;
import dev.gallop.datasource.sql.ValueType;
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
 * @param parts the form of the keys, or null if each task finds its own
 * @param mayHash whether the output may come in any order
 */
record MergeJob(
    JoinKind kind,
    List<DataType> leftTypes,
    List<DataType> rightTypes,
    @Nullable Expression condition,
    @Nullable List<KeyPart> parts,
    boolean mayHash)
    implements Serializable {
  RowSource open(OrderedRows left, OrderedRows right, Workspace workspace, TaskContext task) {
    JoinCondition pairs =
        condition == null ? null : new PairCondition(condition, leftTypes, rightTypes);
    if (mayHash
        && left instanceof TaskSort probe
        && right instanceof TaskSort build
        && build.expectedRows() <= HashedRows.MAX_ROWS) {
      KeyedRows rows = build.unsorted();
      HashedRows hashed = new HashedRows(rows, rows.layouts(), workspace);
      TaskWorkspace.onCompletion(task, hashed::close);
      if (hashed.build(rows.sortKey(), (int) build.expectedRows())) {
        return new HashJoin(
            kind,
            new HashJoin.Probe(probe.unsorted(), probe.unsorted().sortKey(), leftTypes.size()),
            hashed,
            rows.sortKey(),
            pairs,
            workspace);
      }
      build.giveBack(hashed.giveBack(workspace.batchSize()));
      // Its memory is needed for the other side's sort.
      build.ranges();
    }
    List<KeyPart> form = parts != null ? parts : KeyPart.union(left.ranges(), right.ranges());
    return new MergeJoin(
        kind,
        new MergeJoin.Input(left.open(form), ValueType.layouts(leftTypes)),
        new MergeJoin.Input(right.open(form), ValueType.layouts(rightTypes)),
        pairs,
        workspace);
  }
}
