package dev.gallop.datasource.scan;

import dev.gallop.core.cursor.Batch;
import dev.gallop.core.cursor.MergingCursor;
import dev.gallop.core.key.Key;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.VectorPool;
import dev.gallop.core.zone.ZonedCursor;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.file.RowSpan;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.types.DataType;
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
    List<DataType> types = scan.table().types();
    List<Layout> layouts = ValueType.layouts(types);
    // Testing the leading key for null would decode it, and most zones are known to pass.
    List<Expression> otherFilters = new ArrayList<>(scan.filters());
    otherFilters.removeIf(filter -> filter.semanticEquals(new IsNotNull(scan.keys().get(0))));
    RowPipeline ofAll = new RowPipeline(otherFilters, scan.outputs(), types);
    RowPipeline ofSome = new RowPipeline(scan.filters(), scan.outputs(), types);
    VectorPool pool = new VectorPool();
    IntVector passed = new IntVector();
    return (zone, reader) -> {
      RowPipeline pipeline = task.rows(zone) == ScanTask.Rows.ALL ? ofAll : ofSome;
      RowGroups.Group group = rowGroups.of(zone);
      for (int done = 0, count; done < task.zones.rows(zone); done += count) {
        long first = task.firstRows.get(zone) + done;
        count = pieceRows(zone, done);
        if (group.mayPass(first, count)) {
          try (RowSpan span = new RowSpan(group::reader, first, count, layouts, pool)) {
            Selection rows = pipeline.filter(span, passed);
            if (rows.count() > 0) {
              reader.accept(
                  (column, wanted, out) -> pipeline.project(column, span, wanted, out), rows);
            }
          }
        }
      }
    };
  }

  @Override
  public void keepOnly(IntPredicate ids) {
    isWanted = ids;
  }

  private long bytesPerRow(int zone) {
    return task.files.get(task.fileOfZone.get(zone)).bytesPerRow();
  }

  private int pieceRows(int zone, int rowsDone) {
    int rows = task.zones.rows(zone);
    return Math.min(rows - rowsDone, sizer.rows(bytesPerRow(zone), rows));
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
      int count = pieceRows(zone, rowsDone);
      Piece piece =
          new Piece(
              loader,
              rowGroups.of(zone),
              task.firstRows.get(zone) + rowsDone,
              count,
              task.rows(zone),
              task.zones.low(zone),
              task.zones.high(zone),
              count * sizer.rowBytes(bytesPerRow(zone)),
              (long) task.zones.id(zone) << Integer.SIZE | rowsDone);
      rowsDone = count == rowsLeft ? 0 : rowsDone + count;
      zone += count == rowsLeft ? 1 : 0;
      return piece;
    }
  }
}
