package dev.gallop.core.cursor;

import dev.gallop.core.key.Key;
import dev.gallop.core.store.RowStore;
import org.jspecify.annotations.Nullable;

/** A run that was moved to disk. */
final class SpilledRun implements Run {
  private final RowStore store;
  private final Key lowerBound;
  private final Key upperBound;
  private int nextBlock;
  private long blockBytes;

  /** Takes over a store that has at least one row. */
  SpilledRun(RowStore store) {
    this.store = store;
    this.lowerBound = store.block(0).keys().get(0).copy();
    RowStore.Block last = store.block(store.blockCount() - 1);
    this.upperBound = last.keys().get(last.size() - 1).copy();
  }

  int blocksLeft() {
    return store.blockCount() - nextBlock;
  }

  @Override
  public @Nullable Batch next() {
    if (blocksLeft() <= 0) {
      return null;
    }
    RowStore.Block block = store.block(nextBlock++);
    blockBytes = block.byteSize();
    return new Batch(block.keys(), block.columns(), 0, block.size(), false);
  }

  @Override
  public Key lowerBound() {
    return lowerBound;
  }

  @Override
  public Key upperBound() {
    return upperBound;
  }

  @Override
  public long heldBytes() {
    return blockBytes;
  }

  @Override
  public long fullBytes() {
    return blockBytes;
  }

  @Override
  public void close() {
    store.close();
  }
}
