package dev.gallop.exec;

import dev.gallop.core.shuffle.Scatter;
import java.util.Arrays;
import org.apache.spark.util.AccumulatorV2;

/**
 * The rows that went to each partition of a shuffle. Bytes would hide a hot key, which packs well.
 */
final class RowCounts extends AccumulatorV2<Scatter.Block, long[]> {
  private static final long serialVersionUID = 1L;

  private final long[] counts;

  RowCounts(int partitions) {
    this.counts = new long[partitions];
  }

  @Override
  public boolean isZero() {
    return Arrays.stream(counts).allMatch(count -> count == 0);
  }

  @Override
  public RowCounts copy() {
    RowCounts copy = new RowCounts(counts.length);
    copy.merge(this);
    return copy;
  }

  @Override
  public void reset() {
    Arrays.fill(counts, 0);
  }

  @Override
  public void add(Scatter.Block block) {
    counts[block.task() % counts.length] += block.rows();
  }

  @Override
  public void merge(AccumulatorV2<Scatter.Block, long[]> other) {
    long[] more = other.value();
    Arrays.setAll(counts, partition -> counts[partition] + more[partition]);
  }

  @Override
  public long[] value() {
    return counts;
  }
}
