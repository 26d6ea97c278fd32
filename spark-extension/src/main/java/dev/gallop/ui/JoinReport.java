package dev.gallop.ui;

import dev.gallop.decision.Advice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join's decision, and what running it took. A figure is null where the operator has none.
 *
 * @param join the join's type and the columns that its condition names
 * @param operator the plan node that runs it, Gallop's or Spark's
 * @param strategy how Gallop runs it, or why it does not
 * @param timeMs summed over tasks
 * @param peakMemory the bytes of the task that needed most
 * @param rowsPerTask output rows; with many tasks, the most of each group of neighbours
 */
public record JoinReport(
    long joinId,
    String join,
    String condition,
    String operator,
    boolean byGallop,
    String strategy,
    List<Advice> advice,
    int shufflesAvoided,
    int sortsAvoided,
    SideReport leftSide,
    SideReport rightSide,
    @Nullable Long rowsOut,
    @Nullable Long timeMs,
    @Nullable Long peakMemory,
    @Nullable Long spilledBytes,
    int tasks,
    List<Long> rowsPerTask,
    @Nullable ZoneChart zones) {

  List<SideReport> sides() {
    return List.of(leftSide, rightSide);
  }
}
