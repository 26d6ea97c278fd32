package dev.gallop.exec;

import dev.gallop.core.shuffle.BlockRows;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;

/**
 * Rows that come as blocks.
 *
 * @param cells how many cells the whole shuffle has, or zero if its partitions have none
 */
record ShuffledRows(Iterator<ByteBuffer> blocks, List<Layout> layouts, long expectedRows, int cells)
    implements TaskRows {
  @Override
  public RowSource open() {
    return new BlockRows(blocks, layouts);
  }
}
