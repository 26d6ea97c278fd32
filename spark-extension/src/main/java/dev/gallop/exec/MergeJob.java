package dev.gallop.exec;

import dev.gallop.core.join.JoinKind;
import dev.gallop.core.join.MergeJoin;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.memory.Workspace;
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
 */
record MergeJob(
    JoinKind kind,
    List<DataType> leftTypes,
    List<DataType> rightTypes,
    @Nullable Expression condition,
    @Nullable List<KeyPart> parts)
    implements Serializable {
  MergeJoin open(OrderedRows left, OrderedRows right, Workspace workspace) {
    List<KeyPart> form = parts != null ? parts : KeyPart.union(left.ranges(), right.ranges());
    return new MergeJoin(
        kind,
        new MergeJoin.Input(left.open(form), ValueType.layouts(leftTypes)),
        new MergeJoin.Input(right.open(form), ValueType.layouts(rightTypes)),
        condition == null ? null : new PairCondition(condition, leftTypes, rightTypes),
        workspace);
  }
}
