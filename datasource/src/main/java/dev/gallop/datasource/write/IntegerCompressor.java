package dev.gallop.datasource.write;

import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Compresses one chunk of packed integers only if its first page gains much by it. Decompressing
 * takes several times as long as unpacking does. parquet-java asks for a chunk's codec after its
 * last page.
 */
@SuppressWarnings("deprecation") // Spark 3.5's parquet-java takes no other kind of compressor.
final class IntegerCompressor extends CodecFactory.BytesCompressor {
  /**
   * Packed integers that shrink less than this are already about as small as compressed plain ones.
   */
  private static final double MAX_RATIO = 0.3;

  private final CodecFactory.BytesCompressor codec;
  private boolean judged;
  private boolean compresses;

  IntegerCompressor(CodecFactory.BytesCompressor codec) {
    this.codec = codec;
  }

  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    if (!judged) {
      judged = true;
      compresses = codec.compress(page).size() <= MAX_RATIO * page.size();
    }
    return compresses ? codec.compress(page) : page;
  }

  @Override
  public CompressionCodecName getCodecName() {
    return compresses ? codec.getCodecName() : CompressionCodecName.UNCOMPRESSED;
  }

  /** The codec is its factory's to release. */
  @Override
  public void release() {}
}
