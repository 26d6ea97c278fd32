package dev.gallop.core.shuffle;

import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Rows;
import java.util.Arrays;

/** Says which tasks get which rows. A row may go to none, or to many. */
@FunctionalInterface
public interface Router {
  /** Appends one entry to both {@code rows} and {@code tasks} for each copy of a row. */
  void route(Rows input, IntVector rows, IntVector tasks);

  /** Appends the number of every row, for a router that sends each to exactly one task. */
  static void eachOnce(Rows input, IntVector rows) {
    int start = rows.size();
    int[] numbers = rows.extend(input.size());
    for (int row = 0; row < input.size(); row++) {
      numbers[start + row] = row;
    }
  }

  static void toFirstTask(Rows input, IntVector rows, IntVector tasks) {
    eachOnce(input, rows);
    int start = tasks.size();
    Arrays.fill(tasks.extend(input.size()), start, tasks.size(), 0);
  }
}
