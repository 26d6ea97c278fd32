package dev.gallop.datasource.bounds;

import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.file.ColumnSource;
import dev.gallop.datasource.file.Footer;
import dev.gallop.datasource.file.OpenFile;
import dev.gallop.datasource.page.ColumnReader;
import dev.gallop.datasource.page.PageIndexes;
import dev.gallop.datasource.sql.Evaluator;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Zones from what a file says of itself: page indexes, or else row group statistics. A zone ends
 * wherever a page of any key column does. Computed keys have no stored bounds.
 */
final class StoredBounds {
  /** One key's bounds in a row group, and the row at which each of them starts. */
  private record Pages(LongVector starts, KeyBounds bounds) {}

  private final OpenFile file;
  private final int rowGroup;

  private StoredBounds(OpenFile file, int rowGroup) {
    this.file = file;
    this.rowGroup = rowGroup;
  }

  static ZoneMap read(OpenFile file, List<Expression> keys) throws IOException {
    ZoneMap zones = ZoneMap.of(keys);
    for (int rowGroup = 0; rowGroup < file.footer().rowGroups().size(); rowGroup++) {
      if (file.rowCount(rowGroup) > 0) {
        new StoredBounds(file, rowGroup).addZones(keys, zones);
      }
    }
    return zones;
  }

  private void addZones(List<Expression> keys, ZoneMap zones) throws IOException {
    List<Pages> pages = new ArrayList<>();
    for (Expression key : keys) {
      pages.add(pagesOf(key));
    }
    long rows = file.rowCount(rowGroup);
    int[] current = new int[keys.size()];
    for (long from = 0, to; from < rows; from = to) {
      to = rows;
      for (int key = 0; key < current.length; key++) {
        LongVector starts = pages.get(key).starts;
        if (current[key] + 1 < starts.size() && starts.get(current[key] + 1) == from) {
          current[key]++;
        }
        to = current[key] + 1 < starts.size() ? Math.min(to, starts.get(current[key] + 1)) : to;
      }
      // Unknown bounds call for the key pass, which cuts finer zones.
      boolean tooCoarse = to - from > ZoneMap.MAX_ZONE_ROWS;
      to = Math.min(to, from + ZoneMap.MAX_ZONE_ROWS);
      zones.addZone(rowGroup, from, (int) (to - from));
      for (int key = 0; key < current.length; key++) {
        if (tooCoarse) {
          zones.key(key).addUnknown();
        } else {
          zones.key(key).addCopy(pages.get(key).bounds, current[key]);
        }
      }
    }
  }

  private Pages pagesOf(Expression key) throws IOException {
    KeyBounds bounds = new KeyBounds(ValueType.of(key.dataType()));
    LongVector starts = new LongVector();
    starts.add(0);
    BoundReference column = Expressions.widenedColumn(key);
    ColumnSource source = column == null ? null : file.sources().get(column.ordinal());
    if (source instanceof ColumnSource.Partition partition) {
      Vector value = evaluate(key, file.listed().partitionValues().get(partition.index()));
      bounds.addMeasured(value, new Keys());
    } else if (source instanceof ColumnSource.Missing) {
      bounds.addAllNull();
    } else if (source instanceof ColumnSource.Decoded decoded && decoded.hasBounds()) {
      Pages indexed = fromPageIndex(key, decoded);
      if (indexed != null) {
        return indexed;
      }
      addRowGroupBounds(key, decoded, bounds);
    } else {
      bounds.addUnknown();
    }
    return new Pages(starts, bounds);
  }

  private void addRowGroupBounds(Expression key, ColumnSource.Decoded column, KeyBounds bounds) {
    ColumnChunkMetaData chunk = file.chunk(rowGroup, column);
    Statistics<?> statistics = chunk.getStatistics();
    long nulls = statistics != null && statistics.isNumNullsSet() ? statistics.getNumNulls() : -1;
    if (statistics != null && statistics.hasNonNullValue()) {
      Vector low = decode(key, column, List.of(ByteBuffer.wrap(statistics.getMinBytes())));
      Vector high = decode(key, column, List.of(ByteBuffer.wrap(statistics.getMaxBytes())));
      if (low != null && high != null) {
        bounds.add(low, high, 0, nulls != 0 && isOptional(chunk));
        return;
      }
    }
    if (nulls == chunk.getValueCount() && isOptional(chunk)) {
      bounds.addAllNull();
    } else {
      bounds.addUnknown();
    }
  }

  private @Nullable Pages fromPageIndex(Expression key, ColumnSource.Decoded column)
      throws IOException {
    ColumnChunkMetaData chunk = file.chunk(rowGroup, column);
    ColumnIndex index = PageIndexes.bounds(file.input(), chunk);
    OffsetIndex offsets = index == null ? null : PageIndexes.offsets(file.input(), chunk);
    if (index == null || offsets == null || !isSound(index, offsets, chunk)) {
      return null;
    }
    int[] withValues =
        IntStream.range(0, index.null_pages.size()).filter(p -> !index.null_pages.get(p)).toArray();
    Vector lows =
        decode(key, column, Arrays.stream(withValues).mapToObj(index.min_values::get).toList());
    Vector highs =
        decode(key, column, Arrays.stream(withValues).mapToObj(index.max_values::get).toList());
    if (lows == null || highs == null) {
      return null;
    }
    Pages pages = new Pages(new LongVector(), new KeyBounds(ValueType.of(key.dataType())));
    boolean chunkMayHaveNulls = isOptional(chunk) && !Footer.hasNoNulls(chunk);
    for (int page = 0, next = 0; page < index.null_pages.size(); page++) {
      pages.starts.add(offsets.page_locations.get(page).first_row_index);
      if (index.null_pages.get(page)) {
        pages.bounds.addAllNull();
      } else {
        boolean nulls =
            index.isSetNull_counts() ? index.null_counts.get(page) != 0 : chunkMayHaveNulls;
        pages.bounds.add(lows, highs, next++, nulls);
      }
    }
    return pages;
  }

  /** Some writers leave an index that calls every page null, with counts of -1. */
  private static boolean isSound(
      ColumnIndex index, OffsetIndex offsets, ColumnChunkMetaData chunk) {
    int pages = offsets.page_locations.size();
    return chunk.getPrimitiveType().columnOrder().equals(ColumnOrder.typeDefined())
        && index.null_pages.size() == pages
        && index.min_values.size() == pages
        && index.max_values.size() == pages
        && (isOptional(chunk) || !index.null_pages.contains(true))
        && (!index.isSetNull_counts()
            || (index.null_counts.size() == pages
                && IntStream.range(0, pages)
                    .allMatch(p -> index.null_counts.get(p) >= (index.null_pages.get(p) ? 1 : 0))));
  }

  private static boolean isOptional(ColumnChunkMetaData chunk) {
    return chunk.getPrimitiveType().isRepetition(Type.Repetition.OPTIONAL);
  }

  /** Null if a bound has no value in Spark's type. No row need have such a bound's value. */
  private @Nullable Vector decode(
      Expression key, ColumnSource.Decoded column, List<ByteBuffer> bounds) {
    int ordinal = Expressions.columnsOf(key)[0];
    Vector values = ValueType.of(file.table().types().get(ordinal)).layout().newVector();
    try {
      Vector stored =
          ColumnReader.decodeStatistics(file.chunk(rowGroup, column).getPrimitiveType(), bounds);
      column.conversion().convert(stored, values);
    } catch (RuntimeException e) {
      return null;
    }
    return evaluate(key, values);
  }

  private Vector evaluate(Expression key, Vector values) {
    Vector result = ValueType.of(key.dataType()).layout().newVector();
    Columns input = (column, rows, out) -> out.append(values, rows);
    Evaluator.of(key, file.table().types())
        .evaluate(input, Selection.range(0, values.size()), result);
    return result;
  }
}
