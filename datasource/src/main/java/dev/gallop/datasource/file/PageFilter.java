package dev.gallop.datasource.file;

import dev.gallop.datasource.page.PageIndexes;
import dev.gallop.datasource.sql.Scala;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.statisticslevel.StatisticsFilter;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.IsNotNull;
import org.jspecify.annotations.Nullable;

/** Which rows of a row group its statistics leave in question, by the tests that Spark applies. */
@FunctionalInterface
public interface PageFilter {
  boolean mayPass(long firstRow, int count);

  static PageFilter of(OpenFile file, int rowGroup, List<Filter> filters) {
    return ParquetReadException.reading(file.file(), () -> read(file, rowGroup, filters));
  }

  private static PageFilter read(OpenFile file, int rowGroup, List<Filter> filters) {
    FilterPredicate predicate = null;
    BlockMetaData group = file.footer().rowGroups().get(rowGroup);
    Map<ColumnPath, ColumnChunkMetaData> chunks = file.footer().chunks().get(rowGroup);
    List<Filter> useful = filters.stream().filter(filter -> !passesAll(filter, chunks)).toList();
    if (!useful.isEmpty()) {
      ParquetFilters translator = FilterTranslators.of(file.footer(), file.table().options());
      for (Filter filter : useful) {
        FilterPredicate next = Scala.orNull(translator.createFilter(filter));
        if (next != null) {
          predicate = predicate == null ? next : FilterApi.and(predicate, next);
        }
      }
    }
    if (predicate == null) {
      return (firstRow, count) -> true;
    }
    FilterCompat.Filter compiled = FilterCompat.get(predicate);
    FilterPredicate rewritten =
        ((FilterCompat.FilterPredicateCompat) compiled).getFilterPredicate();
    if (StatisticsFilter.canDrop(rewritten, group.getColumns())) {
      return (firstRow, count) -> false;
    }

    var ranges =
        ColumnIndexFilter.calculateRowRanges(
            compiled, indexes(file, chunks), chunks.keySet(), group.getRowCount());
    return (firstRow, count) -> ranges.isOverlapping(firstRow, firstRow + count - 1);
  }

  /** Every join adds a test for null, which is seldom worth reading a page index for. */
  private static boolean passesAll(Filter filter, Map<ColumnPath, ColumnChunkMetaData> chunks) {
    ColumnChunkMetaData chunk =
        filter instanceof IsNotNull test ? chunks.get(ColumnPath.get(test.attribute())) : null;
    return chunk != null && Footer.hasNoNulls(chunk);
  }

  private static ColumnIndexStore indexes(
      OpenFile file, Map<ColumnPath, ColumnChunkMetaData> chunks) {
    return new ColumnIndexStore() {
      @Override
      public @Nullable ColumnIndex getColumnIndex(ColumnPath path) {
        ColumnChunkMetaData chunk = Objects.requireNonNull(chunks.get(path));
        return ParquetReadException.reading(
                file.file(), () -> Optional.ofNullable(PageIndexes.bounds(file.input(), chunk)))
            .map(index ->
                ParquetMetadataConverter.fromParquetColumnIndex(chunk.getPrimitiveType(), index))
            .orElse(null);
      }

      @Override
      public OffsetIndex getOffsetIndex(ColumnPath path) {
        ColumnChunkMetaData chunk = Objects.requireNonNull(chunks.get(path));
        return ParquetReadException.reading(
                file.file(), () -> Optional.ofNullable(PageIndexes.offsets(file.input(), chunk)))
            .map(ParquetMetadataConverter::fromParquetOffsetIndex)
            .orElseThrow(() -> new MissingOffsetIndexException(path));
      }
    };
  }
}
