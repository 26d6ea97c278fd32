package dev.gallop.datasource.write;

import java.util.List;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainIntegerDictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainLongDictionaryValuesWriter;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.column.values.factory.ValuesWriterFactory;
import org.apache.parquet.column.values.fallback.FallbackValuesWriter;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each column's encoding. Integers that do not suit a dictionary are stored as deltas,
 * which are smaller than compressed plain values and quicker to decode. Other types are stored as
 * Spark stores them.
 */
final class ColumnEncodings implements ValuesWriterFactory {
  /** Four times parquet-java's block, so that the decoder's inner loops run longer. */
  private static final int DELTA_BLOCK = 512;

  private static final int DELTA_MINIBLOCKS = 4;

  /** Sorted values have small deltas, so their dictionary must shrink the first page this much. */
  private static final int SORTED_DICTIONARY_GAIN = 8;

  @SuppressWarnings("deprecation") // The name that version 1 pages have for it.
  private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

  private final @Nullable String leadingKey;
  private final ValuesWriterFactory standard = new DefaultV1ValuesWriterFactory();
  private @Nullable ParquetProperties properties;

  ColumnEncodings(List<SortBy.Key> order) {
    this.leadingKey = order.isEmpty() ? null : order.get(0).column();
  }

  static boolean isInteger(Type type) {
    PrimitiveTypeName name =
        type.isPrimitive() ? type.asPrimitiveType().getPrimitiveTypeName() : null;
    return name == PrimitiveTypeName.INT32 || name == PrimitiveTypeName.INT64;
  }

  @Override
  public void initialize(ParquetProperties given) {
    properties = given;
    standard.initialize(given);
  }

  @Override
  public ValuesWriter newValuesWriter(ColumnDescriptor column) {
    if (column.getPath().length > 1 || !isInteger(column.getPrimitiveType())) {
      return standard.newValuesWriter(column);
    }
    ParquetProperties sizes = Objects.requireNonNull(properties);
    int dictionaryBytes = sizes.getDictionaryPageSizeThreshold();
    int slab = sizes.getInitialSlabSize();
    int page = sizes.getPageSizeThreshold();
    ByteBufferAllocator memory = sizes.getAllocator();
    int gain = column.getPath()[0].equals(leadingKey) ? SORTED_DICTIONARY_GAIN : 1;
    if (column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT32) {
      return FallbackValuesWriter.of(
          new PlainIntegerDictionaryValuesWriter(dictionaryBytes, DICTIONARY, DICTIONARY, memory) {
            @Override
            public boolean isCompressionSatisfying(long rawSize, long encodedSize) {
              return super.isCompressionSatisfying(rawSize / gain, encodedSize);
            }
          },
          new DeltaBinaryPackingValuesWriterForInteger(
              DELTA_BLOCK, DELTA_MINIBLOCKS, slab, page, memory));
    }
    return FallbackValuesWriter.of(
        new PlainLongDictionaryValuesWriter(dictionaryBytes, DICTIONARY, DICTIONARY, memory) {
          @Override
          public boolean isCompressionSatisfying(long rawSize, long encodedSize) {
            return super.isCompressionSatisfying(rawSize / gain, encodedSize);
          }
        },
        new DeltaBinaryPackingValuesWriterForLong(
            DELTA_BLOCK, DELTA_MINIBLOCKS, slab, page, memory));
  }
}
