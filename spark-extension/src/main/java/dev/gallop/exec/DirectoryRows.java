package dev.gallop.exec;

import dev.gallop.core.vector.ChainedRows;
import dev.gallop.core.vector.RowSource;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A task's partition directories, in groups that are in key order. Each group holds the same keys
 * as the other side's group in its position.
 */
record DirectoryRows(List<TaskRows> groups) implements TaskRows {
  @Override
  public RowSource open() {
    Iterator<TaskRows> rest = groups.iterator();
    return new ChainedRows(() -> rest.hasNext() ? rest.next().open() : null);
  }

  /** Joins the sides a group at a time if they have groups, and otherwise whole. */
  static RowSource join(
      OrderedRows left, OrderedRows right, BiFunction<OrderedRows, OrderedRows, RowSource> join) {
    if (!(left instanceof TaskSort leftSort
        && right instanceof TaskSort rightSort
        && leftSort.input() instanceof DirectoryRows first
        && rightSort.input() instanceof DirectoryRows second)) {
      return join.apply(left, right);
    }
    Iterator<TaskRows> lefts = first.groups.iterator();
    Iterator<TaskRows> rights = second.groups.iterator();
    return new ChainedRows(() ->
        lefts.hasNext()
            ? join.apply(leftSort.over(lefts.next()), rightSort.over(rights.next()))
            : null);
  }
}
