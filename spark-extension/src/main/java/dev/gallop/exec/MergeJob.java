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
  RowSource open(OrderedRows left, OrderedRows right, Workspace workspace) {
    JoinCondition pairs =
        condition == null ? null : new PairCondition(condition, leftTypes, rightTypes);
    return DirectoryRows.join(
        left, right, (first, second) -> join(first, second, pairs, workspace));
  }

  private RowSource join(
      OrderedRows left, OrderedRows right, @Nullable JoinCondition pairs, Workspace workspace) {
    return mayHash
        ? CellJoin.of(
            left,
            right,
            (first, second) -> hashOrMerge(first, second, pairs, workspace),
            null,
            workspace)
        : merge(left, right, pairs, workspace);
  }

  private RowSource hashOrMerge(
      OrderedRows left, OrderedRows right, @Nullable JoinCondition pairs, Workspace workspace) {
    if (!(left instanceof TaskSort probing && right instanceof TaskSort building)) {
      return merge(left, right, pairs, workspace);
    }
    HashedRows hashed = building.hash(workspace);
    if (hashed == null) {
      return merge(left, right, pairs, workspace);
    }
    KeyedRows probe = probing.unsorted();
    return new HashJoin(
        kind,
        new HashJoin.Probe(probe, probe.sortKey(), leftTypes.size()),
        hashed,
        pairs,
        workspace);
  }

  private RowSource merge(
      OrderedRows left, OrderedRows right, @Nullable JoinCondition pairs, Workspace workspace) {
    // The right side goes first, since it may hold memory from an attempt to hash it.
    List<KeyPart> form = parts != null ? parts : KeyPart.union(right.ranges(), left.ranges());
    return new MergeJoin(
        kind,
        new MergeJoin.Input(left.open(form), ValueType.layouts(leftTypes)),
        new MergeJoin.Input(right.open(form), ValueType.layouts(rightTypes)),
        pairs,
        workspace);
  }
}
