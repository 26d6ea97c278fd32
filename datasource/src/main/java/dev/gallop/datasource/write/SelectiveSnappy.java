package dev.gallop.datasource.write;

import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.Type;
import org.xerial.snappy.Snappy;

/**
 * Snappy for the pages that gain enough by it. A page that shrinks only a little is the slowest to
 * decompress, so it is stored as one Snappy literal, which any reader just copies.
 */
@SuppressWarnings("deprecation") // Spark 3.5's parquet-java takes no other kind of compressor.
final class SelectiveSnappy extends CodecFactory.BytesCompressor {
  /** Packed integers already save more than Snappy does on plain ones, so they must halve again. */
  private static final double MAX_INTEGER_RATIO = 0.5;

  private static final double MAX_RATIO = 0.97;

  /** A literal whose length, less one, is in the next four bytes. */
  private static final byte LONG_LITERAL = (byte) (63 << 2);

  private final double maxRatio;

  SelectiveSnappy(Type column) {
    this.maxRatio = ColumnEncodings.isInteger(column) ? MAX_INTEGER_RATIO : MAX_RATIO;
  }

  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    byte[] raw = page.toByteArray();
    byte[] compressed = Snappy.compress(raw);
    if (raw.length == 0 || compressed.length <= maxRatio * raw.length) {
      return BytesInput.from(compressed);
    }
    return BytesInput.concat(
        BytesInput.fromUnsignedVarInt(raw.length),
        BytesInput.from(new byte[] {LONG_LITERAL}),
        BytesInput.fromInt(raw.length - 1),
        BytesInput.from(raw));
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.SNAPPY;
  }

  @Override
  public void release() {}
}
