package dev.gallop.datasource.write;

import dev.gallop.datasource.file.DataFile;
import dev.gallop.datasource.file.Footer;
import dev.gallop.datasource.file.ParquetReadException;
import dev.gallop.datasource.page.FileInput;
import dev.gallop.datasource.page.ReadCounters;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The key-values that Gallop adds to a footer. They are a stored format, described in
 * docs/tables.md.
 */
public final class FooterRecord {
  /** Spark's key for the Julian calendar, in which some days become one, or change places. */
  static final String LEGACY_CALENDAR = "org.apache.spark.legacyDateTime";

  private static final String SORT_BY = "gallop.sortBy";
  private static final String EXTENT = "gallop.extent";

  private FooterRecord() {}

  /** Reads a file's footer, and nothing else of it. */
  public static Footer read(DataFile file, Configuration configuration) {
    return ParquetReadException.reading(
        file,
        () -> {
          try (FileInput input =
              new FileInput(file.path(), file.length(), configuration, new ReadCounters())) {
            return Footer.read(input);
          }
        });
  }

  /** For a file whose row groups hold {@code rows} rows and end at the byte {@code end}. */
  static Map<String, String> of(SortBy sortBy, long rows, long end) {
    return sortBy.isEmpty()
        ? Map.of()
        : Map.of(SORT_BY, sortBy.toString(), EXTENT, extent(rows, end));
  }

  /** The order that the file's table was written in. */
  static SortBy tableOrder(Footer footer) {
    return SortBy.parse(property(footer, SORT_BY));
  }

  /**
   * The order that the file's rows are known to be in. Other tools copy key-values to files that
   * they rewrite, so the record counts only in a file of the very extent that Gallop wrote.
   */
  public static SortBy rowOrder(Footer footer) {
    long rows = 0;
    long end = ParquetFileWriter.MAGIC.length;
    for (BlockMetaData group : footer.rowGroups()) {
      rows += group.getRowCount();
      end = group.getStartingPos() + group.getCompressedSize();
    }
    return extent(rows, end).equals(property(footer, EXTENT))
            && property(footer, LEGACY_CALENDAR) == null
        ? tableOrder(footer)
        : SortBy.NONE;
  }

  /** The columns as Spark wrote them. There are none in a file from another writer. */
  public static StructType sparkSchema(Footer footer) {
    String json = property(footer, ParquetReadSupport.SPARK_METADATA_KEY());
    return json == null ? new StructType() : (StructType) DataType.fromJson(json);
  }

  private static String extent(long rows, long end) {
    return rows + "," + end;
  }

  private static @Nullable String property(Footer footer, String key) {
    return footer.metadata().getFileMetaData().getKeyValueMetaData().get(key);
  }
}
