package dev.gallop.datasource.bounds;

import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.datasource.sql.ValueType;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Zones in stored order: where their rows are, and the bounds of each key column. */
public final class ZoneMap implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A task holds all keys of a zone at once, so a larger one is too coarse. */
  static final int MAX_ZONE_ROWS = 2 << 20;

  private final IntVector rowGroups = new IntVector();
  private final LongVector firstRows = new LongVector();
  private final IntVector rowCounts = new IntVector();
  private final List<KeyBounds> keys;

  private ZoneMap(List<KeyBounds> keys) {
    this.keys = keys;
  }

  static ZoneMap of(List<Expression> keys) {
    return new ZoneMap(
        keys.stream().map(key -> new KeyBounds(ValueType.of(key.dataType()))).toList());
  }

  public int size() {
    return rowCounts.size();
  }

  public int rowGroup(int zone) {
    return rowGroups.get(zone);
  }

  public long firstRow(int zone) {
    return firstRows.get(zone);
  }

  public int rowCount(int zone) {
    return rowCounts.get(zone);
  }

  public KeyBounds key(int key) {
    return keys.get(key);
  }

  long byteSize() {
    return 512 + 16L * size() + keys.stream().mapToLong(key -> 512 + key.byteSize()).sum();
  }

  /** Adds a zone. The caller adds its bounds to every key. */
  void addZone(int rowGroup, long firstRow, int rowCount) {
    rowGroups.add(rowGroup);
    firstRows.add(firstRow);
    rowCounts.add(rowCount);
  }

  void addAll(ZoneMap source) {
    Selection all = Selection.range(0, source.size());
    rowGroups.append(source.rowGroups, all);
    firstRows.append(source.firstRows, all);
    rowCounts.append(source.rowCounts, all);
    for (int key = 0; key < keys.size(); key++) {
      keys.get(key).addAll(source.key(key));
    }
  }

  /** Joins neighbours in a row group, until about {@code budget} zones are left. */
  ZoneMap coarsened(int budget) {
    if (size() <= budget) {
      return this;
    }
    int factor = (size() + budget - 1) / budget;
    ZoneMap result = new ZoneMap(keys.stream().map(KeyBounds::newEmpty).toList());
    for (int from = 0, to; from < size(); from = to) {
      int rows = rowCount(from);
      for (to = from + 1; to < Math.min(size(), from + factor); to++) {
        if (rowGroup(to) != rowGroup(from) || rows + rowCount(to) > MAX_ZONE_ROWS) {
          break;
        }
        rows += rowCount(to);
      }
      result.addZone(rowGroup(from), firstRow(from), rows);
      for (int key = 0; key < keys.size(); key++) {
        result.key(key).addCover(key(key), from, to);
      }
    }
    return result;
  }
}
