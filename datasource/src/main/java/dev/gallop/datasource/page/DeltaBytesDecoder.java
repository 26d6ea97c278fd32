package dev.gallop.datasource.page;

import static dev.gallop.datasource.page.MalformedPageException.checkRange;

import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;

/** The two delta encodings of byte arrays. All lengths come first, so a page is decoded whole. */
final class DeltaBytesDecoder implements ValueDecoder {
  private final Vector values;
  private int position;

  private DeltaBytesDecoder(Vector values) {
    this.values = values;
  }

  /** DELTA_LENGTH_BYTE_ARRAY, decoded into an empty vector. */
  static DeltaBytesDecoder byteArrays(PageBytes bytes, int maxCount, BytesVector buffer) {
    IntVector lengths = unpack(bytes, maxCount);
    for (int i = 0; i < lengths.size(); i++) {
      int length = lengths.get(i);
      buffer.add(bytes.array, bytes.take(length), length);
    }
    return new DeltaBytesDecoder(buffer);
  }

  /** DELTA_BYTE_ARRAY, decoded into an empty vector. */
  static DeltaBytesDecoder prefixedByteArrays(PageBytes bytes, int maxCount, BytesVector buffer) {
    IntVector prefixes = unpack(bytes, maxCount);
    IntVector suffixes = unpack(bytes, prefixes.size());
    int previous = 0;
    int length = 0;
    for (int i = 0; i < suffixes.size(); i++) {
      int prefix = checkRange(prefixes.get(i), length, "a shared prefix");
      int suffix = suffixes.get(i);
      int source = bytes.take(suffix);
      length = prefix + suffix;
      int start = buffer.allocate(length);
      System.arraycopy(buffer.data(), previous, buffer.data(), start, prefix);
      System.arraycopy(bytes.array, source, buffer.data(), start + prefix, suffix);
      buffer.addSlice(start, length);
      previous = start;
    }
    return new DeltaBytesDecoder(buffer);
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

  /** Reads all of a list of integers, which leaves the bytes at what follows it. */
  private static IntVector unpack(PageBytes bytes, int maxCount) {
    DeltaIntegerDecoder decoder = new DeltaIntegerDecoder(bytes, maxCount);
    IntVector values = new IntVector();
    decoder.read(decoder.remaining(), values);
    return values;
  }
}
