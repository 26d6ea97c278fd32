package dev.gallop.datasource.page;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Decompresses pages from array to array, with the libraries that Spark ships. */
public final class Codecs {
  private Codecs() {}

  public static boolean supports(CompressionCodecName codec) {
    return switch (codec) {
      case UNCOMPRESSED, SNAPPY, ZSTD, GZIP, LZ4_RAW -> true;
      default -> false;
    };
  }

  /** Writes exactly {@code size} bytes at {@code at}, or fails. */
  static void decompress(CompressionCodecName codec, PageBytes in, byte[] out, int at, int size)
      throws IOException {
    if (size == 0) {
      return;
    }
    int length = in.remaining();
    int from = in.take(length);
    switch (codec) {
      case UNCOMPRESSED -> {
        checkSize(length, size);
        System.arraycopy(in.array, from, out, at, size);
      }
      case SNAPPY -> {
        // The native code writes as much as the stream says, whatever the array's length.
        checkSize(Snappy.uncompressedLength(in.array, from, length), size);
        Snappy.uncompress(in.array, from, length, out, at);
      }
      case ZSTD -> checkSize(Zstd.decompressByteArray(out, at, size, in.array, from, length), size);
      case LZ4_RAW ->
          checkSize(
              LZ4Factory.safeInstance()
                  .safeDecompressor()
                  .decompress(in.array, from, length, out, at, size),
              size);
      case GZIP -> {
        try (InputStream gzip =
            new GZIPInputStream(new ByteArrayInputStream(in.array, from, length), 64 << 10)) {
          // Reading on to the end makes the stream verify its own checksum.
          checkSize((long) gzip.readNBytes(out, at, size) + (gzip.read() < 0 ? 0 : 1), size);
        }
      }
      default -> throw new IllegalArgumentException("Unsupported codec " + codec);
    }
  }

  private static void checkSize(long actual, int declared) {
    if (actual != declared) {
      throw new MalformedPageException(
          "a page holds " + actual + " bytes, but its header says " + declared);
    }
  }
}
