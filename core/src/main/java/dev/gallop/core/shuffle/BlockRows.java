package dev.gallop.core.shuffle;

import dev.gallop.core.vector.BlockReader;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of some blocks. */
public final class BlockRows implements RowSource {
  private final Iterator<ByteBuffer> blocks;
  private final Vector[] columns;
  private final BlockReader reader = new BlockReader();

  /** Takes heap buffers that each have at least one row. */
  public BlockRows(Iterator<ByteBuffer> blocks, List<Layout> layouts) {
    this.blocks = blocks;
    this.columns = Layout.newVectors(layouts);
  }

  @Override
  public @Nullable Rows next() {
    if (!blocks.hasNext()) {
      return null;
    }
    ByteBuffer block = blocks.next();
    return Rows.of(Columns.of(columns), reader.read(block, columns), column -> columns[column]);
  }

  @Override
  public void close() {}
}
