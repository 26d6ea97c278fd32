package dev.gallop.datasource.file;

import dev.gallop.datasource.file.ParquetTable.ListedFile;
import dev.gallop.datasource.page.FileInput;
import dev.gallop.datasource.page.ReadCounters;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;

/** A file whose footer has been read. It can be read again after it is closed. */
public record OpenFile(
    TableReader table,
    ListedFile listed,
    FileInput input,
    Footer footer,
    List<ColumnSource> sources)
    implements AutoCloseable {
  /** The bytes of a smaller row group may be mostly headers and dictionaries. */
  private static final int MIN_TELLING_ROWS = 32 << 10;

  public static OpenFile open(TableReader table, ListedFile listed, ReadCounters counters) {
    return ParquetReadException.reading(
        listed.file(),
        () -> {
          FileInput input = table.open(listed.file(), counters);
          try {
            Footer footer = Footer.read(input);
            return new OpenFile(table, listed, input, footer, table.resolve(listed, footer));
          } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
          }
        });
  }

  /** Opens a file whose footer the planner has seen, and fails if it is no longer that file. */
  public static OpenFile reopen(
      TableReader table, ListedFile listed, long fingerprint, ReadCounters counters) {
    OpenFile file = open(table, listed, counters);
    if (file.footer.fingerprint() != fingerprint) {
      file.close();
      throw ParquetReadException.changed(listed.file());
    }
    return file;
  }

  public DataFile file() {
    return listed.file();
  }

  /** Whether no column needs Spark's reader. */
  public boolean isDecodedWhole() {
    return !sources.contains(new ColumnSource.BySpark());
  }

  /** Whether a row can be reached without fetching or decoding the rows before it. */
  public boolean seeksCheaply(int rowGroup) {
    return decodedChunks(rowGroup).stream()
            .allMatch(chunk -> chunk.getOffsetIndexReference() != null)
        || (file().isLocal() && sources.stream().noneMatch(ColumnSource.Nested.class::isInstance));
  }

  public long rowCount(int rowGroup) {
    return footer.rowGroups().get(rowGroup).getRowCount();
  }

  /** The rows of the file that come before a row group. */
  long firstRow(int rowGroup) {
    return IntStream.range(0, rowGroup).mapToLong(this::rowCount).sum();
  }

  public ColumnChunkMetaData chunk(int rowGroup, ColumnSource.Decoded column) {
    return Objects.requireNonNull(footer.chunks().get(rowGroup).get(column.path()));
  }

  /** The chunks of all columns that Gallop decodes. */
  public List<ColumnChunkMetaData> decodedChunks(int rowGroup) {
    return sources.stream()
        .flatMap(source -> source.decodedPaths().stream())
        .map(footer.chunks().get(rowGroup)::get)
        .toList();
  }

  /** An estimate of a decoded row's size, in the part of the file where rows are widest. */
  public long bytesPerRow() {
    long bytes = 0;
    long rows = 0;
    long widest = 0;
    for (int group = 0; group < footer.rowGroups().size(); group++) {
      long own = table.storedBytes(List.of(footer.rowGroups().get(group))) + nestedGrowth(group);
      bytes += own;
      rows += rowCount(group);
      widest = Math.max(widest, own / Math.max(MIN_TELLING_ROWS, rowCount(group)));
    }
    return Math.max(widest, bytes / Math.max(1, rows));
  }

  /** A value within a nested column takes about a word, even if it is stored in a few bits. */
  private long nestedGrowth(int rowGroup) {
    return sources.stream()
        .filter(ColumnSource.Nested.class::isInstance)
        .flatMap(source -> source.decodedPaths().stream())
        .map(footer.chunks().get(rowGroup)::get)
        .mapToLong(chunk ->
            Math.max(0, Long.BYTES * chunk.getValueCount() - chunk.getTotalUncompressedSize()))
        .sum();
  }

  @Override
  public void close() {
    ParquetReadException.reading(
        file(),
        () -> {
          input.close();
          return this;
        });
  }
}
