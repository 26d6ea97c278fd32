package dev.gallop.asof.exec;

import dev.gallop.exec.OrderedRows;
import dev.gallop.exec.Tasks;

/** The two sides of a join, in the same tasks. */
record Paired(Tasks<OrderedRows> left, Tasks<AsOfJob.Right> right) {
  static Paired sorted(Tasks<OrderedRows> left, Tasks<OrderedRows> right) {
    return new Paired(left, right.map((rows, task) -> new AsOfJob.Right(rows, null)));
  }
}
