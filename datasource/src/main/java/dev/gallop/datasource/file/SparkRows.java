package dev.gallop.datasource.file;

import dev.gallop.core.memory.Workspace;
import dev.gallop.core.store.RowStore;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.sql.FieldWriter;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * The columns of one row group that Spark's reader serves. That reader only moves forward, and
 * holds the whole row group. If it must start a second time, its rows go to a row store, so that no
 * access pattern reads a row group more than twice.
 */
final class SparkRows {
  /** Rows copied to the store at a time. Few, because their width is unknown. */
  private static final int COPY_STEP = 256;

  private final OpenFile file;
  private final int rowGroup;
  private final @Nullable Workspace workspace;
  private final TableReader.SparkReader reader;
  private final List<Layout> layouts;
  private final List<FieldWriter> writers;

  private @Nullable Iterator<InternalRow> rows;
  private long nextRow;
  private boolean started;
  private @Nullable RowStore store;
  private final LongVector blockStarts = new LongVector();

  SparkRows(OpenFile file, int rowGroup, @Nullable Workspace workspace) {
    this.file = file;
    this.rowGroup = rowGroup;
    this.workspace = workspace;
    this.reader = Objects.requireNonNull(file.table().sparkReader());
    List<DataType> types = reader.columns().stream().map(file.table().types()::get).toList();
    this.layouts = ValueType.layouts(types);
    this.writers =
        IntStream.range(0, types.size()).mapToObj(i -> new FieldWriter(i, types.get(i))).toList();
  }

  /** Appends rows to one vector for each of the reader's columns. */
  void read(long firstRow, int count, Vector[] out) throws IOException {
    if (store == null && started && (rows == null || firstRow < nextRow)) {
      fillStore();
    }
    if (store == null) {
      readForward(firstRow, count, out);
      return;
    }
    for (long row = firstRow, end = firstRow + count; row < end; ) {
      int index = blockStarts.floor(row);
      RowStore.Block block = store.block(index);
      int from = (int) (row - blockStarts.get(index));
      Selection wanted = Selection.range(from, (int) Math.min(block.size() - from, end - row));
      for (int column = 0; column < out.length; column++) {
        block.columns().gather(column, wanted, out[column]);
      }
      row += wanted.count();
    }
  }

  boolean isStreaming() {
    return rows != null;
  }

  /** Frees Spark's reader. */
  void pause() throws IOException {
    Iterator<InternalRow> open = rows;
    rows = null;
    if (open instanceof Closeable closeable) {
      closeable.close();
    }
  }

  void close() throws IOException {
    if (store != null) {
      store.close();
      store = null;
    }
    pause();
  }

  private void fillStore() throws IOException {
    pause();
    RowStore filled = new RowStore(layouts, Objects.requireNonNull(workspace));
    store = filled;
    Vector[] vectors = Layout.newVectors(layouts);
    long total = file.rowCount(rowGroup);
    for (long row = 0; row < total; row += COPY_STEP) {
      int count = (int) Math.min(COPY_STEP, total - row);
      Arrays.stream(vectors).forEach(Vector::clear);
      readForward(row, count, vectors);
      filled.append(null, Columns.of(vectors), 0, count);
    }
    pause();
    blockStarts.clear();
    long start = 0;
    for (int block = 0; block < filled.blockCount(); block++) {
      blockStarts.add(start);
      start += filled.block(block).size();
    }
  }

  private void readForward(long firstRow, int count, Vector[] out) throws IOException {
    if (rows == null) {
      rows = reader.open().apply(split());
      nextRow = 0;
      started = true;
    }
    for (; nextRow < firstRow + count; nextRow++) {
      if (!rows.hasNext()) {
        throw new IOException(
            "a row group ends after " + nextRow + " rows, before its footer says");
      }
      InternalRow row = rows.next();
      for (int column = 0; nextRow >= firstRow && column < out.length; column++) {
        writers.get(column).write(row, out[column]);
      }
    }
  }

  /** Spark reads the row groups whose middle lies in a split. */
  private PartitionedFile split() {
    List<BlockMetaData> groups = file.footer().rowGroups();
    DataFile data = file.file();
    BlockMetaData group = groups.get(rowGroup);
    long start = rowGroup == 0 ? 0 : group.getStartingPos();
    long end = group.getStartingPos() + group.getCompressedSize();
    return new PartitionedFile(
        InternalRow.empty(),
        SparkPath.fromUri(data.uri()),
        start,
        end - start,
        new String[0],
        data.modificationTime(),
        data.length(),
        Scala.map(Map.of()));
  }
}
