package dev.gallop.datasource.write;

import dev.gallop.datasource.sql.ValueType;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet file from rows that are in order. It is put together from the parts of
 * parquet-java's {@code ParquetWriter}, which cannot choose encodings or compression by column.
 */
final class SortedFileWriter implements Closeable {
  /** As in parquet-java: rows between two looks at a row group's size. */
  private static final int MAX_UNMEASURED_ROWS = 10_000;

  private final TableLayout layout;
  private final FileSettings settings;
  private final ParquetWriteSupport shredder = new ParquetWriteSupport();
  private final WriteSupport.WriteContext context;
  private final ParquetProperties properties;
  private final CodecFactory codecs;
  private final FooterEditor output;
  private final ParquetFileWriter file;
  private @Nullable RowGroup group;
  private long rows;

  /** The caller closes this writer, whether or not it has finished. */
  SortedFileWriter(FSDataOutputStream stream, TableLayout layout, FileSettings settings)
      throws IOException {
    this.layout = layout;
    this.settings = settings;
    this.context = shredder.init(settings.hadoop().value());
    this.properties =
        ParquetProperties.builder()
            .withValuesWriterFactory(new ColumnEncodings(layout.fileOrder()))
            .withPageRowCountLimit(settings.pageRows())
            .withPageSize(settings.pageBytes())
            .build();
    this.codecs = new CodecFactory(settings.hadoop().value(), settings.pageBytes());
    this.output = new FooterEditor(stream);
    this.file =
        new ParquetFileWriter(
            output,
            context.getSchema(),
            ParquetFileWriter.Mode.CREATE,
            settings.rowGroupBytes(),
            /* maxPaddingSize= */ 0,
            properties.getColumnIndexTruncateLength(),
            properties.getStatisticsTruncateLength(),
            /* pageWriteChecksumEnabled= */ true);
    file.start();
  }

  long rows() {
    return rows;
  }

  /** Takes a row of the layout's data columns. */
  void write(InternalRow row) throws IOException {
    if (group == null) {
      group = new RowGroup();
    }
    shredder.write(row);
    rows++;
    if (group.countRow()) {
      endRowGroup();
    }
  }

  /** Writes the footer, and returns the file's length. */
  long finish() throws IOException {
    endRowGroup();
    Map<String, String> keyValues = new HashMap<>(context.getExtraMetaData());
    keyValues.putAll(FooterRecord.of(layout.sortBy(), rows, file.getPos()));
    List<SortingColumn> sorted = sortingColumns();
    return output.end(
        file,
        keyValues,
        footer ->
            footer.row_groups.forEach(
                each -> each.setSorting_columns(sorted.isEmpty() ? null : sorted)));
  }

  @Override
  public void close() throws IOException {
    codecs.release();
    output.close();
  }

  private void endRowGroup() throws IOException {
    if (group != null) {
      group.flush();
      group = null;
    }
  }

  /** The leading keys whose stored values Parquet orders as Spark does. */
  private List<SortingColumn> sortingColumns() {
    List<String> leaves = context.getSchema().getPaths().stream().map(path -> path[0]).toList();
    return layout.fileOrder().stream()
        .takeWhile(key -> keepsOrder(layout.schema().apply(key.column()).dataType()))
        .map(key ->
            new SortingColumn(leaves.indexOf(key.column()), !key.ascending(), key.nullsFirst()))
        .toList();
  }

  private boolean keepsOrder(DataType type) {
    if (type.equals(DataTypes.DateType) || type.equals(DataTypes.TimestampType)) {
      return !context.getExtraMetaData().containsKey(FooterRecord.LEGACY_CALENDAR);
    }
    ValueType values = ValueType.of(type);
    return values == ValueType.STRING
        ? type.equals(DataTypes.StringType)
        : values != ValueType.OPAQUE;
  }

  /** The compressed pages of the rows since the last flush. */
  private final class RowGroup {
    private final Map<String, ColumnChunkPageWriteStore> pagesByField = new LinkedHashMap<>();
    private final ColumnWriteStore columns;
    private final RecordConsumer consumer;
    private long count;
    private long nextMeasured = 1;

    RowGroup() {
      MessageType schema = context.getSchema();
      schema.getFields().forEach(field -> pagesByField.put(field.getName(), pagesOf(field)));
      columns =
          properties.newColumnWriteStore(
              schema,
              leaf ->
                  Objects.requireNonNull(pagesByField.get(leaf.getPath()[0])).getPageWriter(leaf));
      consumer = new ColumnIOFactory(false).getColumnIO(schema).getRecordWriter(columns);
      shredder.prepareForWrite(consumer);
    }

    /** Returns whether the row group is now full. */
    boolean countRow() {
      if (++count < nextMeasured) {
        return false;
      }
      long bytes = Math.max(1, columns.getBufferedSize());
      double rowsLeft = (double) (settings.rowGroupBytes() - bytes) * count / bytes;
      long step = (long) Math.min(Math.min(rowsLeft / 2, (double) count), MAX_UNMEASURED_ROWS);
      nextMeasured = Math.min(settings.rowGroupRows(), count + step);
      return count >= settings.rowGroupRows() || rowsLeft < 1;
    }

    void flush() throws IOException {
      consumer.flush();
      file.startBlock(count);
      columns.flush();
      for (ColumnChunkPageWriteStore pages : pagesByField.values()) {
        pages.flushToFileWriter(file);
      }
      file.endBlock();
      columns.close();
    }

    @SuppressWarnings("deprecation")
    private ColumnChunkPageWriteStore pagesOf(Type field) {
      CodecFactory.BytesCompressor codec = codecs.getCompressor(settings.codec());
      // Any other codec was chosen for small files.
      boolean wantsSpeed = settings.codec() == CompressionCodecName.SNAPPY;
      return new ColumnChunkPageWriteStore(
          wantsSpeed && ColumnEncodings.isInteger(field) ? new IntegerCompressor(codec) : codec,
          new MessageType(context.getSchema().getName(), field),
          properties.getAllocator(),
          properties.getColumnIndexTruncateLength(),
          /* pageWriteChecksumEnabled= */ true);
    }
  }
}
