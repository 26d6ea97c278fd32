package dev.gallop.datasource.scan;

import dev.gallop.core.cursor.Batch;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.cursor.MergingCursor;
import dev.gallop.core.key.Key;
import dev.gallop.core.memory.Workspace;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a task's zones into pieces, and merges those. The pieces of a zone share its bounds, so all
 * their keys are checked before any of its rows is returned.
 */
final class ScanCursor implements Cursor {
  /** A piece is decoded a whole column at a time. This is a page or so, and fits the cache. */
  private static final int PIECE_BATCHES = 8;

  private static final int MAX_PIECE_ROWS = 32 << 10;
  private static final long MAX_PIECE_BYTES = 4 << 20;

  private final ScanTask task;
  private final Workspace workspace;
  private final RowGroups rowGroups;
  private final PieceLoader loader;
  private final MergingCursor merge;

  ScanCursor(OrderedScan scan, ScanTask task, Workspace workspace, ScanCounters counters) {
    this.task = task;
    this.workspace = workspace;
    this.rowGroups = new RowGroups(scan, task, workspace, counters.read());
    this.loader = new PieceLoader(scan, task.range, counters);
    this.merge =
        new MergingCursor(
            new Pieces(), ValueType.layouts(Expressions.types(scan.outputs())), workspace);
  }

  @Override
  public @Nullable Batch next() {
    return merge.next();
  }

  @Override
  public void seek(Key key) {
    merge.seek(key);
  }

  @Override
  public void close() {
    try (rowGroups) {
      merge.close();
    }
  }

  private final class Pieces implements Iterator<Piece> {
    private int zone;
    private int rowsDone;

    @Override
    public boolean hasNext() {
      return zone < task.zones.size();
    }

    @Override
    public Piece next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      long bytesPerRow =
          task.files.get(task.fileOfZone.get(zone)).bytesPerRow() + loader.decodedRowBytes();
      long limit = Math.min(MAX_PIECE_ROWS, (long) PIECE_BATCHES * workspace.batchSize());
      int rowsLeft = task.zones.rows(zone) - rowsDone;
      int count =
          (int) Math.min(rowsLeft, Math.max(1, Math.min(limit, MAX_PIECE_BYTES / bytesPerRow)));
      Piece piece =
          new Piece(
              loader,
              rowGroups.of(zone),
              task.firstRows.get(zone) + rowsDone,
              count,
              task.rows(zone),
              task.zones.low(zone),
              task.zones.high(zone),
              count * bytesPerRow);
      rowsDone = count == rowsLeft ? 0 : rowsDone + count;
      zone += count == rowsLeft ? 1 : 0;
      return piece;
    }
  }
}
