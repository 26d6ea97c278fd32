package dev.gallop.range;

import dev.gallop.core.join.JoinCondition;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.range.BandJoin;
import dev.gallop.core.range.Conditions;
import dev.gallop.core.range.IndexJoin;
import dev.gallop.core.range.RangeSpec;
import dev.gallop.core.range.Segment;
import dev.gallop.datasource.sql.PairCondition;
import dev.gallop.exec.BroadcastRows;
import dev.gallop.exec.TaskRows;
import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What all tasks of a range join share.
 *
 * @param rest bound to the probes' columns followed by the build side's, as {@code whole} is
 */
record RangeJob(
    RangeSpec spec,
    OperandPlan probe,
    OperandPlan build,
    @Nullable Expression rest,
    Expression whole)
    implements Serializable {

  /**
   * An executor's index of a broadcast. Spark drops a broadcast only some time after its query, so
   * the index gives way when the heap is full.
   */
  private static final class SharedIndex {
    private SoftReference<@Nullable Segment> segment = new SoftReference<>(null);
    private boolean isTooLarge;

    synchronized @Nullable Segment get(Supplier<@Nullable Segment> maker) {
      Segment whole = segment.get();
      if (whole == null && !isTooLarge) {
        whole = maker.get();
        isTooLarge = whole == null;
        segment = new SoftReference<>(whole);
      }
      return whole;
    }
  }

  IndexJoin join(TaskRows probes, TaskRows rows, Workspace workspace) {
    return new IndexJoin(spec, open(probes, probe), open(rows, build), conditions(), workspace);
  }

  /** If the broadcast is too large to index at once, each task goes through it in segments. */
  IndexJoin joinBroadcast(TaskRows probes, BroadcastRows rows, Workspace workspace) {
    Segment whole =
        rows.derive(SharedIndex.class, unread -> new SharedIndex())
            .get(() -> Segment.ofAll(open(rows, build), spec, workspace));
    IndexJoin join = join(probes, rows, workspace);
    return whole == null ? join : join.using(whole);
  }

  BandJoin slide(TaskRows probes, TaskRows rows, Workspace workspace) {
    return new BandJoin(spec, open(probes, probe), open(rows, build), conditions(), workspace);
  }

  private static IndexJoin.Input open(TaskRows rows, OperandPlan plan) {
    return new IndexJoin.Input(rows.open(), plan.side(), rows.expectedRows());
  }

  private Conditions conditions() {
    return new Conditions(rest == null ? null : compile(rest), () -> compile(whole));
  }

  private JoinCondition compile(Expression condition) {
    return new PairCondition(condition, probe.types(), build.types());
  }
}
