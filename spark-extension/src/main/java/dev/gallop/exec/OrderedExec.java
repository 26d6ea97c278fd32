package dev.gallop.exec;

import org.jspecify.annotations.Nullable;

/** A node that hands a join its rows as cursors. */
interface OrderedExec {
  boolean isOrdered();

  Tasks<OrderedRows> executeOrdered();

  /** Null if the tasks are what they are. */
  @Nullable Divisible<OrderedRows> divisible();

  /** For the operators of Spark's that stand between this node and a join. */
  default Tasks<TaskRows> executeAsRows() {
    return executeOrdered().map((ordered, task) -> () -> ordered.open(ordered.ranges()).rows());
  }
}
