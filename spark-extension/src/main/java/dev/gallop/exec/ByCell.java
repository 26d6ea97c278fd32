package dev.gallop.exec;

import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import java.util.function.BiFunction;

/** Lets any join of two sorted sides work through a shuffle's cells. */
public final class ByCell {
  private ByCell() {}

  /** Runs a join on a few cells at a time if the sides have cells, and otherwise once. */
  public static RowSource join(
      OrderedRows left,
      OrderedRows right,
      BiFunction<OrderedRows, OrderedRows, RowSource> join,
      Workspace workspace) {
    RowSource byCell =
        left instanceof TaskSort first && right instanceof TaskSort second
            ? CellJoin.of(first, second, join::apply, workspace)
            : null;
    return byCell != null ? byCell : join.apply(left, right);
  }
}
