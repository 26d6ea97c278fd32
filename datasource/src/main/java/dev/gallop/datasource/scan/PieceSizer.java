package dev.gallop.datasource.scan;

import dev.gallop.datasource.file.RowSpan;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.nested.NestedReader;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;

/** Chooses how many rows a piece has. A piece is decoded a whole column at a time. */
final class PieceSizer {
  /** With the default batch size, a piece holds one of Spark's pages and fits the cache. */
  private static final int PIECE_BATCHES = 8;

  private static final int MAX_ROWS = 32 << 10;
  private static final long MAX_BYTES = 4 << 20;
  private static final long CACHED_BYTES = 768 << 10;

  /**
   * Spark's reader and nested strings expand dictionaries, so a footer says little of their width.
   */
  private static final int ROWS_OF_UNKNOWN_WIDTH = 512;

  /** All pieces of a zone are open together. */
  private static final int MAX_PIECES_OF_UNKNOWN_WIDTH = 256;

  private final int batchSize;
  private final int maxRows;
  private final long fixedRowBytes;
  private final List<Integer> expanding;
  private boolean isWidthKnown;
  private long observedRowBytes;

  PieceSizer(TableReader table, int batchSize) {
    this(table, batchSize, PIECE_BATCHES);
  }

  PieceSizer(TableReader table, int batchSize, int batches) {
    this.batchSize = batchSize;
    this.maxRows = (int) Math.min(MAX_ROWS, (long) batches * batchSize);
    this.fixedRowBytes = (long) Long.BYTES * Math.max(1, table.columns().size());
    List<DataType> types = table.types();
    this.expanding =
        IntStream.range(0, types.size())
            .filter(column ->
                table.sparkColumns().contains(column)
                    || NestedReader.expandsStrings(types.get(column)))
            .boxed()
            .toList();
    this.isWidthKnown = expanding.isEmpty();
  }

  /** An estimate of a row's size with all its columns decoded. */
  long rowBytes(long storedBytes) {
    return Math.max(observedRowBytes, storedBytes + fixedRowBytes);
  }

  int rows(long storedBytes, int zoneRows) {
    int rows = (int) Math.max(1, Math.min(maxRows, MAX_BYTES / rowBytes(storedBytes)));
    return isWidthKnown
        ? rows
        : Math.min(rows, Math.max(ROWS_OF_UNKNOWN_WIDTH, zoneRows / MAX_PIECES_OF_UNKNOWN_WIDTH));
  }

  /** The same for a piece that is used once and dropped, and so had best stay in cache. */
  int rowsInPassing(long storedBytes) {
    return (int)
        Math.min(rows(storedBytes, 0), Math.max(batchSize, CACHED_BYTES / rowBytes(storedBytes)));
  }

  /** Learns from a piece that is about to be closed. */
  void observe(RowSpan span) {
    if (expanding.isEmpty() || expanding.stream().allMatch(span::isDecoded)) {
      isWidthKnown = true;
      observedRowBytes = span.decodedBytes() / span.count();
    }
  }
}
