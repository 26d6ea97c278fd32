package dev.gallop.core.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Packs rows into bytes, for the shuffle and for spill files. Numbers take only the bytes that
 * their distance from the block's least one needs, and strings keep a dictionary that is small.
 * {@link BlockReader} reads them back. The format is never stored for longer than a query.
 */
public final class BlockWriter {
  static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final IntVector lengths = new IntVector();
  private byte[] bytes = new byte[256];
  private int size;

  /** A block of the vectors, which may differ in size. It is valid until the next call. */
  public ByteBuffer write(Vector[] columns, int rows) {
    return write(columns, rows, 0);
  }

  /** The same, marked with the cell of a shuffle that it belongs to. */
  public ByteBuffer write(Vector[] columns, int rows, int cell) {
    size = 0;
    put((long) cell << Integer.SIZE | rows);
    for (Vector column : columns) {
      writeColumn(column);
    }
    // Numbers are read a whole word at a time, and Spark wants whole words in a row.
    put(0);
    put(0);
    return ByteBuffer.wrap(bytes, 0, size & -Long.BYTES);
  }

  private void writeColumn(Vector column) {
    int count = column.size();
    boolean[] nulls = column.nulls();
    Vector dictionary = column.dictionary();
    boolean usesIds =
        column instanceof BytesVector && dictionary != null && 2L * dictionary.size() <= count;
    put(4L * count + (usesIds ? 2 : 0) + (nulls != null ? 1 : 0));
    if (column instanceof IntVector ints) {
      writeInts(ints.values(), count);
    } else if (column instanceof LongVector longs) {
      writeLongs(longs.values(), count);
    } else if (usesIds && dictionary instanceof BytesVector entries) {
      put(entries.size());
      writeBytes(entries);
      writeInts(column.ids(), count);
    } else {
      writeBytes((BytesVector) column);
    }
    if (nulls != null) {
      for (int from = 0; from < count; from += Long.SIZE) {
        long word = 0;
        for (int bit = 0; bit < Math.min(Long.SIZE, count - from); bit++) {
          word |= (nulls[from + bit] ? 1L : 0L) << bit;
        }
        put(word);
      }
    }
  }

  private void writeBytes(BytesVector column) {
    int count = column.size();
    int[] sizes = lengths.resize(count);
    long total = 0;
    for (int row = 0; row < count; row++) {
      sizes[row] = column.isNull(row) ? 0 : column.length(row);
      total += sizes[row];
    }
    writeInts(sizes, count);
    put(total);
    reserve(total);
    byte[] data = column.data();
    for (int row = 0; row < count; ) {
      // Values that were gathered one by one lie end to end.
      int from = column.start(row);
      int to = from + sizes[row++];
      while (row < count && column.start(row) == to) {
        to += sizes[row++];
      }
      System.arraycopy(data, from, bytes, size, to - from);
      size += to - from;
    }
  }

  private void writeInts(int[] values, int count) {
    int min = Integer.MAX_VALUE;
    int max = Integer.MIN_VALUE;
    for (int row = 0; row < count; row++) {
      min = Math.min(min, values[row]);
      max = Math.max(max, values[row]);
    }
    int width = startNumbers(min, max, count);
    byte[] out = bytes;
    for (int row = 0, at = size; row < count; row++, at += width) {
      LONG.set(out, at, (long) values[row] - min);
    }
    size += width * count;
  }

  private void writeLongs(long[] values, int count) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < count; row++) {
      min = Math.min(min, values[row]);
      max = Math.max(max, values[row]);
    }
    int width = startNumbers(min, max, count);
    byte[] out = bytes;
    for (int row = 0, at = size; row < count; row++, at += width) {
      LONG.set(out, at, values[row] - min);
    }
    size += width * count;
  }

  /** Returns the bytes that each number takes. */
  private int startNumbers(long min, long max, int count) {
    int width = Long.BYTES - Long.numberOfLeadingZeros(max - min) / Byte.SIZE;
    put(min);
    put(width);
    reserve((long) width * count + Long.BYTES);
    return width;
  }

  private void put(long value) {
    reserve(Long.BYTES);
    LONG.set(bytes, size, value);
    size += Long.BYTES;
  }

  private void reserve(long more) {
    int needed = Math.toIntExact(size + more);
    if (bytes.length < needed) {
      bytes = Arrays.copyOf(bytes, Vector.capacityFor(bytes.length, needed));
    }
  }
}
