package dev.gallop.datasource.scan;

import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyEncoder.NullAs;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.bounds.FileSurvey;
import dev.gallop.datasource.bounds.KeyBounds;
import dev.gallop.datasource.bounds.ZoneMap;
import dev.gallop.datasource.file.ParquetTable.ListedFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * A table's zones, with bounds in the form of one join's keys. Where the leading key's nulls are
 * wanted, a zone that has both nulls and values becomes two, so that a few scattered nulls do not
 * make every zone reach back to the start.
 */
public final class ZonedTable {
  private final List<FileSurvey> files;
  private final ZoneMap map;
  private final int[] fileOfZone;

  /** For each zone id: its zone in the map, and which of the rows there it stands for. */
  private final IntVector sources = new IntVector();

  private final List<ScanTask.Rows> rowsOfZone = new ArrayList<>();
  private final Zones zones;

  /** Takes the files' zones laid end to end. */
  public ZonedTable(List<FileSurvey> files, ZoneMap map, KeyLayout layout) {
    this.files = files;
    this.map = map;
    this.fileOfZone = new int[map.size()];
    for (int file = 0, zone = 0; file < files.size(); file++) {
      int end = zone + files.get(file).zones().size();
      Arrays.fill(fileOfZone, zone, end, file);
      zone = end;
    }
    KeyBounds leading = map.key(layout.order().get(0));
    IntVector rowCounts = new IntVector();
    for (int zone = 0; zone < map.size(); zone++) {
      boolean nulls = leading.mayHaveNulls(zone);
      if (leading.mayHaveValues(zone)) {
        add(zone, nulls ? ScanTask.Rows.WITH_KEY : ScanTask.Rows.ALL, rowCounts);
      }
      if (nulls && layout.keepsNulls().get(0)) {
        add(zone, ScanTask.Rows.WITHOUT_KEY, rowCounts);
      }
    }
    this.zones = Zones.of(encodeLows(layout), encodeHighs(layout), rowCounts);
  }

  public Zones zones() {
    return zones;
  }

  /** The work of reading some of the zones, less those of files that are not wanted. */
  public ScanTask task(KeyRange range, Zones share, Predicate<ListedFile> isWanted) {
    Zones kept = share.filter(id -> isWanted.test(fileOf(id).listed()));
    int count = kept.size();
    ScanTask task = new ScanTask(range, kept);
    Map<Integer, Integer> positions = new HashMap<>();
    for (int zone = 0; zone < count; zone++) {
      int id = kept.id(zone);
      int source = sources.get(id);
      int position =
          positions.computeIfAbsent(fileOfZone[source], file -> task.addFile(files.get(file)));
      task.addZone(position, map.rowGroup(source), map.firstRow(source), rowsOfZone.get(id));
    }
    return task;
  }

  /** What is known of one of the join's keys, for each zone of {@link #zoneOf}. */
  public KeyBounds bounds(int key) {
    return map.key(key);
  }

  /** Where a zone id has its entry in {@link #bounds}. */
  public int zoneOf(int id) {
    return sources.get(id);
  }

  /** Whether a zone id stands for the rows whose leading key is null. */
  public boolean holdsOnlyNulls(int id) {
    return rowsOfZone.get(id) == ScanTask.Rows.WITHOUT_KEY;
  }

  public FileSurvey fileOf(int id) {
    return files.get(fileOfZone[sources.get(id)]);
  }

  private void add(int zone, ScanTask.Rows rows, IntVector rowCounts) {
    sources.add(zone);
    rowsOfZone.add(rows);
    rowCounts.add(map.rowCount(zone));
  }

  private Keys encodeLows(KeyLayout layout) {
    List<Vector> columns = new ArrayList<>();
    for (int part = 0; part < layout.order().size(); part++) {
      KeyBounds bounds = map.key(layout.order().get(part));
      boolean nullsCount = part > 0 && layout.keepsNulls().get(part);
      columns.add(column(bounds.lows(), part, zone -> nullsCount && bounds.mayHaveNulls(zone)));
    }
    return encode(layout.parts(), columns, layout.nulls());
  }

  private Keys encodeHighs(KeyLayout layout) {
    List<Vector> columns = new ArrayList<>();
    List<NullAs> nulls = new ArrayList<>();
    for (int part = 0; part < layout.order().size(); part++) {
      columns.add(column(map.key(layout.order().get(part)).highs(), part, zone -> false));
      nulls.add(part == 0 ? layout.nulls().get(0) : NullAs.GREATEST);
    }
    return encode(layout.parts(), columns, nulls);
  }

  /** One bound of every zone id. */
  private Vector column(Vector bounds, int part, IntPredicate isNull) {
    int count = sources.size();
    boolean[] gaps = new boolean[count];
    IntVector present = new IntVector();
    for (int id = 0; id < count; id++) {
      gaps[id] =
          isNull.test(sources.get(id))
              || (part == 0 && rowsOfZone.get(id) == ScanTask.Rows.WITHOUT_KEY);
      if (!gaps[id]) {
        present.add(sources.get(id));
      }
    }
    Vector column = bounds.layout().newVector();
    column.append(bounds, Selection.of(present.values(), 0, present.size()));
    column.spread(0, gaps, count);
    return column;
  }

  private static Keys encode(List<KeyPart> parts, List<Vector> columns, List<NullAs> nulls) {
    Keys keys = new Keys();
    boolean inRange = new KeyEncoder(parts).encode(columns.toArray(Vector[]::new), nulls, keys);
    if (!inRange) {
      throw new IllegalStateException("a file has a lower bound above its upper bound");
    }
    return keys;
  }
}
