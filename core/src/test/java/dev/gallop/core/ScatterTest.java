package dev.gallop.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.core.shuffle.Router;
import dev.gallop.core.shuffle.Scatter;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Vector;
import java.nio.ByteBuffer;
import java.util.List;
import net.jqwik.api.Example;

final class ScatterTest {
  private static final int VALUE_BYTES = 10_000;
  private static final int BATCH_ROWS = 10;
  private static final int ROWS = 1000;
  private static final long MEMORY = 1 << 20;

  private int rowsTaken;
  private int rowsSent;

  /** As ids the rows take 4 KB, but their dictionaries 10 MB. */
  @Example
  void dictionariesCountAgainstMemory() {
    TestWorkspace workspace = new TestWorkspace(4096, MEMORY);
    try (Scatter scatter =
        new Scatter(distinctStrings(), List.of(Layout.BYTES), Router::toFirstTask, 1, workspace)) {
      scatter
          .blocks()
          .forEach(block -> {
            long buffered = (long) (rowsTaken - rowsSent) * VALUE_BYTES;
            assertThat(buffered).isLessThanOrEqualTo(workspace.reserved);
            rowsSent += block.rows();
          });
    }
    assertThat(rowsSent).isEqualTo(ROWS);
    assertThat(workspace.reserved).isZero();
  }

  private RowSource distinctStrings() {
    return new RowSource() {
      @Override
      public Rows next() {
        if (rowsTaken == ROWS) {
          return null;
        }
        BytesVector dictionary = new BytesVector();
        for (int row = 0; row < BATCH_ROWS; row++) {
          dictionary.add(ByteBuffer.allocate(VALUE_BYTES).putInt(rowsTaken++).array());
        }
        BytesVector column = new BytesVector();
        int[] ids = column.extendIds(dictionary, BATCH_ROWS);
        for (int row = 0; row < BATCH_ROWS; row++) {
          ids[row] = row;
        }
        return Rows.of(Columns.of(new Vector[] {column}), BATCH_ROWS);
      }

      @Override
      public void close() {}
    };
  }
}
