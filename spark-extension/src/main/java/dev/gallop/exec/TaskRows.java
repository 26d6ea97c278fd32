package dev.gallop.exec;

import dev.gallop.core.vector.RowSource;

/** One task's rows, which cost nothing until they are opened, at most once. */
@FunctionalInterface
public interface TaskRows {
  /** Whatever this opens is closed when the task ends, however it ends. */
  RowSource open();

  /** A guess, or zero. */
  default long expectedRows() {
    return 0;
  }
}
