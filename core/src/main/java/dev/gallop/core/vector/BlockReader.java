package dev.gallop.core.vector;

import java.nio.ByteBuffer;

/** Reads a block that {@link BlockWriter} wrote. */
public final class BlockReader {

  private byte[] bytes = new byte[0];
  private int position;

  public static int rowsOf(ByteBuffer block) {
    return (int) headerOf(block);
  }

  public static int cellOf(ByteBuffer block) {
    return (int) (headerOf(block) >>> Integer.SIZE);
  }

  public static byte[] copyOf(ByteBuffer block) {
    byte[] copy = new byte[block.remaining()];
    block.get(block.position(), copy);
    return copy;
  }

  private static long headerOf(ByteBuffer block) {
    return (long) BlockWriter.LONG.get(block.array(), block.arrayOffset() + block.position());
  }

  /** Replaces the vectors' content by that of a block, and returns its count of rows. */
  public int read(ByteBuffer block, Vector[] columns) {
    bytes = block.array();
    position = block.arrayOffset() + block.position();
    int rows = (int) next();
    for (Vector column : columns) {
      column.clear();
      readColumn(column);
    }
    return rows;
  }

  private void readColumn(Vector column) {
    long header = next();
    int count = (int) (header >>> 2);
    if (column instanceof IntVector ints) {
      readInts(ints.extend(count), count);
    } else if (column instanceof LongVector longs) {
      readLongs(longs.extend(count), count);
    } else if ((header & 2) != 0) {
      BytesVector dictionary = new BytesVector();
      readBytes(dictionary, (int) next());
      readInts(column.extendIds(dictionary, count), count);
    } else {
      readBytes((BytesVector) column, count);
    }
    if ((header & 1) != 0) {
      boolean[] nulls = column.nullFlags();
      for (int from = 0; from < count; from += Long.SIZE) {
        long word = next();
        for (int bit = 0; bit < Math.min(Long.SIZE, count - from); bit++) {
          nulls[from + bit] = (word >>> bit & 1) != 0;
        }
      }
    }
  }

  private void readBytes(BytesVector column, int count) {
    column.addSlices(count);
    int[] sizes = column.lengths();
    readInts(sizes, count);
    int total = (int) next();
    int start = column.allocate(total);
    System.arraycopy(bytes, position, column.data(), start, total);
    position += total;
    int[] starts = column.starts();
    for (int row = 0; row < count; row++) {
      starts[row] = start;
      start += sizes[row];
    }
  }

  private void readInts(int[] out, int count) {
    long min = next();
    int width = (int) next();
    long mask = maskOf(width);
    byte[] in = bytes;
    for (int row = 0, at = position; row < count; row++, at += width) {
      out[row] = (int) (min + ((long) BlockWriter.LONG.get(in, at) & mask));
    }
    position += width * count;
  }

  private void readLongs(long[] out, int count) {
    long min = next();
    int width = (int) next();
    long mask = maskOf(width);
    byte[] in = bytes;
    for (int row = 0, at = position; row < count; row++, at += width) {
      out[row] = min + ((long) BlockWriter.LONG.get(in, at) & mask);
    }
    position += width * count;
  }

  private static long maskOf(int width) {
    return width == 0 ? 0 : -1L >>> (Long.SIZE - Byte.SIZE * width);
  }

  private long next() {
    position += Long.BYTES;
    return (long) BlockWriter.LONG.get(bytes, position - Long.BYTES);
  }
}
