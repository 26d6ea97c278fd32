package dev.gallop.datasource.page;

import static dev.gallop.datasource.page.MalformedPageException.checkRange;

import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;

/** The three delta encodings. Each value rests on the one before, so a page is decoded whole. */
final class DeltaDecoder implements ValueDecoder {
  private final Vector values;
  private int position;

  private DeltaDecoder(Vector values) {
    this.values = values;
  }

  /** DELTA_BINARY_PACKED, decoded into an empty vector. */
  static DeltaDecoder integers(PageBytes bytes, int maxCount, Vector buffer) {
    if (buffer instanceof LongVector longs) {
      unpack(bytes, maxCount, longs);
    } else {
      LongVector longs = unpack(bytes, maxCount, new LongVector());
      int[] ints = ((IntVector) buffer).extend(longs.size());
      for (int i = 0; i < longs.size(); i++) {
        ints[i] = (int) longs.get(i);
      }
    }
    return new DeltaDecoder(buffer);
  }

  /** DELTA_LENGTH_BYTE_ARRAY, decoded into an empty vector. */
  static DeltaDecoder byteArrays(PageBytes bytes, int maxCount, BytesVector buffer) {
    LongVector lengths = unpack(bytes, maxCount, new LongVector());
    for (int i = 0; i < lengths.size(); i++) {
      int length = (int) lengths.get(i);
      buffer.add(bytes.array, bytes.take(length), length);
    }
    return new DeltaDecoder(buffer);
  }

  /** DELTA_BYTE_ARRAY, decoded into an empty vector. */
  static DeltaDecoder prefixedByteArrays(PageBytes bytes, int maxCount, BytesVector buffer) {
    LongVector prefixes = unpack(bytes, maxCount, new LongVector());
    LongVector suffixes = unpack(bytes, prefixes.size(), new LongVector());
    int previous = 0;
    int length = 0;
    for (int i = 0; i < suffixes.size(); i++) {
      int prefix = checkRange(prefixes.get(i), length, "a shared prefix");
      int suffix = (int) suffixes.get(i);
      int source = bytes.take(suffix);
      length = prefix + suffix;
      int start = buffer.allocate(length);
      System.arraycopy(buffer.data(), previous, buffer.data(), start, prefix);
      System.arraycopy(bytes.array, source, buffer.data(), start + prefix, suffix);
      buffer.addSlice(start, length);
      previous = start;
    }
    return new DeltaDecoder(buffer);
  }

  @Override
  public void read(int count, Vector out) {
    int first = position;
    skip(count);
    out.append(values, Selection.range(first, count));
  }

  @Override
  public void skip(int count) {
    position = checkRange((long) position + count, values.size(), "a count of values");
  }

  private static LongVector unpack(PageBytes bytes, int maxCount, LongVector out) {
    if (bytes.remaining() == 0) {
      return out;
    }
    int blockSize = checkRange(bytes.readVarint(), Integer.MAX_VALUE, "a delta block's size");
    int miniblocks = checkRange(bytes.readVarint(), blockSize / 8, "a count of miniblocks");
    if (miniblocks == 0 || blockSize % (8L * miniblocks) != 0) {
      throw new MalformedPageException(miniblocks + " miniblocks in a block of " + blockSize);
    }
    int miniblockSize = blockSize / miniblocks;
    int count = checkRange(bytes.readVarint(), maxCount, "a count of deltas");
    long value = bytes.readZigZag();
    long[] values = out.extend(count);
    if (count > 0) {
      values[0] = value;
    }
    for (int at = 1; at < count; ) {
      long minDelta = bytes.readZigZag();
      int widths = bytes.take(miniblocks);
      for (int miniblock = 0; miniblock < miniblocks && at < count; miniblock++) {
        int width = checkRange(bytes.array[widths + miniblock], Long.SIZE, "a bit width");
        int taken = Math.min(miniblockSize, count - at);
        long needed = ((long) taken * width + 7) / 8;
        long padded = Math.min((long) miniblockSize / 8 * width, bytes.remaining());
        int start = bytes.take(Math.max(needed, padded));
        for (int i = 0; i < taken; i++) {
          value += minDelta + BitUnpacker.get(bytes.array, start, width, i);
          values[at + i] = value;
        }
        at += taken;
      }
    }
    return out;
  }
}
