package dev.gallop.datasource.scan;

import dev.gallop.core.cursor.Batch;
import dev.gallop.core.cursor.MergingCursor;
import dev.gallop.core.key.Key;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.zone.ZonedCursor;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a task's zones into pieces, and merges those. The pieces of a zone share its bounds, so all
 * their keys are checked before any of its rows is returned.
 */
final class ScanCursor implements ZonedCursor {
  private final OrderedScan scan;
  private final ScanTask task;
  private final PieceSizer sizer;
  private final RowGroups rowGroups;
  private final PieceLoader loader;
  private final MergingCursor merge;
  private IntPredicate isWanted = id -> true;

  ScanCursor(OrderedScan scan, ScanTask task, Workspace workspace, ScanCounters counters) {
    this.scan = scan;
    this.task = task;
    this.sizer = new PieceSizer(scan.table(), workspace.batchSize());
    this.rowGroups = new RowGroups(scan, task, workspace, counters.read());
    this.loader = new PieceLoader(scan, task.range, sizer, counters);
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

  @Override
  public Zones zones() {
    return task.zones;
  }

  @Override
  public Skimmer skimmer() {
    return new ZoneSkimmer(scan, task, rowGroups, sizer);
  }

  @Override
  public void keepOnly(IntPredicate ids) {
    isWanted = ids;
  }

  private final class Pieces implements Iterator<Piece> {
    private int zone;
    private int rowsDone;

    @Override
    public boolean hasNext() {
      while (zone < task.zones.size() && !isWanted.test(task.zones.id(zone))) {
        zone++;
      }
      return zone < task.zones.size();
    }

    @Override
    public Piece next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }

      int rowsLeft = task.zones.rows(zone) - rowsDone;
      int count = Math.min(rowsLeft, sizer.rows(task.bytesPerRow(zone), task.zones.rows(zone)));
      Piece piece =
          new Piece(
              loader,
              rowGroups.of(zone),
              task.firstRows.get(zone) + rowsDone,
              count,
              task.rows(zone),
              task.zones.low(zone),
              task.zones.high(zone),
              count * sizer.rowBytes(task.bytesPerRow(zone)),
              (long) task.zones.id(zone) << Integer.SIZE | rowsDone);
      rowsDone = count == rowsLeft ? 0 : rowsDone + count;
      zone += count == rowsLeft ? 1 : 0;
      return piece;
    }
  }
}
