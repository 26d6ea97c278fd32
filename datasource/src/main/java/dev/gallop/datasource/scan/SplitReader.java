package dev.gallop.datasource.scan;

import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.VectorPool;
import dev.gallop.datasource.file.OpenFile;
import dev.gallop.datasource.file.PageFilter;
import dev.gallop.datasource.file.RowGroupReader;
import dev.gallop.datasource.file.RowSpan;
import dev.gallop.datasource.sql.ValueType;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** Reads splits a piece at a time. A column is decoded only if a row of it is asked for. */
final class SplitReader implements RowSource {
  /** A guess that is a little short would make a buffer double at its last rows. */
  private static final double GUESS_MARGIN = 1.05;

  private final SplitScan scan;
  private final Iterator<Split> splits;
  private final long totalBytes;
  private final Workspace workspace;
  private final ScanCounters counters;
  private final List<Layout> layouts;
  private final RowPipeline pipeline;
  private final PieceSizer sizer;
  private final VectorPool pool = new VectorPool();
  private final IntVector passing = new IntVector();
  private final ArrayDeque<Split.Share> rowGroups = new ArrayDeque<>();
  private @Nullable OpenFile file;
  private @Nullable RowGroupReader reader;
  private PageFilter pages = (firstRow, count) -> true;
  private @Nullable RowSpan span;
  private long bytesPerRow;
  private long nextRow;
  private long endRow;
  private long rowsGiven;

  /** The share of the files that the rows so far take, in bytes. */
  private double bytesPassed;

  private double fileBytesPerRow;

  SplitReader(
      SplitScan scan,
      List<Split> splits,
      PieceSizer sizer,
      Workspace workspace,
      ScanCounters counters) {
    this.scan = scan;
    this.splits = splits.iterator();
    this.totalBytes = splits.stream().mapToLong(split -> split.to() - split.from()).sum();
    this.workspace = workspace;
    this.counters = counters;
    this.layouts = ValueType.layouts(scan.table().types());
    this.pipeline = new RowPipeline(scan.filters(), scan.outputs(), scan.table().types());
    this.sizer = sizer;
  }

  @Override
  public @Nullable Rows next() {
    while (true) {
      closeSpan();
      workspace.checkCancelled();
      if (nextRow == endRow && !openRowGroup()) {
        return null;
      }
      RowGroupReader open = Objects.requireNonNull(reader);
      int count = (int) Math.min(endRow - nextRow, sizer.rowsInPassing(bytesPerRow));
      nextRow += count;
      bytesPassed += count * fileBytesPerRow;
      if (pages.mayPass(nextRow - count, count)) {
        RowSpan piece = new RowSpan(() -> open, nextRow - count, count, layouts, pool);
        span = piece;
        Selection rows = pipeline.filter(piece, passing);
        counters.rows += rows.count();
        rowsGiven += rows.count();
        if (rows.count() > 0) {
          Columns outputs = (column, wanted, out) -> pipeline.project(column, piece, wanted, out);
          return rows.count() < count
              ? Rows.of(outputs, rows)
              : Rows.of(outputs, count, column -> pipeline.column(column, piece));
        }
      }
    }
  }

  @Override
  public long expectedRows() {
    return rowsGiven == 0 ? 0 : (long) (GUESS_MARGIN * rowsGiven * totalBytes / bytesPassed);
  }

  @Override
  public void close() {
    closeSpan();
    rowGroups.clear();
    nextRow = endRow;
    try (OpenFile closingFile = file;
        RowGroupReader closingReader = reader) {
      file = null;
      reader = null;
    }
  }

  private boolean openRowGroup() {
    while (rowGroups.isEmpty()) {
      close();
      if (!splits.hasNext()) {
        return false;
      }
      Split split = splits.next();
      start(split, OpenFile.open(scan.table(), split.listed(), counters.read()));
    }
    if (reader != null) {
      reader.close();
    }
    OpenFile open = Objects.requireNonNull(file);
    Split.Share share = rowGroups.remove();
    int rowGroup = share.rowGroup();
    reader = new RowGroupReader(open, rowGroup, workspace);
    pages = PageFilter.of(open, rowGroup, scan.pushed());
    // A task holds one row group, as Spark's reader does. The driver reads only a sample.
    if (TaskContext.get() != null) {
      reader.fetchAhead(
          (first, count) -> share.overlaps(first, count) && pages.mayPass(first, count),
          bytes -> true);
    }
    nextRow = share.firstRow();
    endRow = share.endRow();
    return true;
  }

  /** Goes on with a split, and takes over its file. */
  void start(Split split, OpenFile open) {
    file = open;
    List<BlockMetaData> all = open.footer().rowGroups();
    IntStream.range(0, all.size())
        .mapToObj(rowGroup -> split.shareOf(open, rowGroup))
        .filter(share -> share.firstRow() < share.endRow())
        .forEach(rowGroups::add);
    bytesPerRow = open.bytesPerRow();
    fileBytesPerRow =
        (double) open.file().length()
            / Math.max(1, all.stream().mapToLong(BlockMetaData::getRowCount).sum());
  }

  private void closeSpan() {
    if (span != null) {
      sizer.observe(span);
      span.close();
      span = null;
    }
  }
}
