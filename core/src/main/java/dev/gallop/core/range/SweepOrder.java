package dev.gallop.core.range;

import dev.gallop.core.key.KeySorter;
import dev.gallop.core.memory.Reservation;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import org.jspecify.annotations.Nullable;

/** Hands on probes in large blocks, each in the order of y. */
final class SweepOrder implements RowSource {
  /** Operands, points and the sort's buffers. */
  private static final long SCRATCH_ROW_BYTES = 80;

  /** A smaller block sorts in the cache, but each block sweeps over all the build rows. */
  private static final int MAX_BUILD_ROWS_PER_PROBE = 4;

  private static final int MIN_BLOCK_ROWS = 32 << 10;

  private final RowSource source;
  private final Blocks blocks;
  private final Operands.Reader reader;
  private final RangeSpec spec;
  private final int blockRows;
  private final Reservation reservation;
  private final Points points = new Points();
  private final KeySorter sorter = new KeySorter();
  private final LongVector sorted = new LongVector();

  SweepOrder(IndexJoin.Input probes, RangeSpec spec, int buildRows, Workspace workspace) {
    this.source = probes.source();
    this.blocks = new Blocks(probes, workspace);
    this.reader = probes.side().readers().get();
    this.spec = spec;
    this.blockRows = Math.max(MIN_BLOCK_ROWS, buildRows / MAX_BUILD_ROWS_PER_PROBE);
    this.reservation = new Reservation(workspace);
  }

  @Override
  public @Nullable Rows next() {
    if (!blocks.hasNext()) {
      return null;
    }
    Block block = blocks.next(reservation, SCRATCH_ROW_BYTES, blockRows);
    new Plane(spec.inequalities()).plotProbes(reader.read(block, 0, block.size()), 0, null, points);
    block.reorder(sorter.sort(points.y, points.count, sorted));
    return block;
  }

  @Override
  public void close() {
    try (source) {
      reservation.close();
    }
  }
}
