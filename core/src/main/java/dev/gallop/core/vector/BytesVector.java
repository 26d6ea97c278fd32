package dev.gallop.core.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Values of any length, as slices of one array. Slices may overlap and leave holes. */
public final class BytesVector extends Vector {
  private static final long serialVersionUID = 1L;

  private static final VarHandle BIG_ENDIAN_LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private static final int CACHED_BYTES = 2 << 20;

  /** Keeps the compiler from dropping the loads. */
  @SuppressWarnings("UnusedVariable")
  private transient int prefetched;

  private byte[] data = new byte[0];
  private int used;
  private int[] starts = new int[0];
  private int[] lengths = new int[0];

  @Override
  public Layout layout() {
    return Layout.BYTES;
  }

  /** The array that {@link #start} and {@link #length} refer to. */
  public byte[] data() {
    return dictionary() instanceof BytesVector entries ? entries.data : data;
  }

  public int start(int row) {
    return dictionary() instanceof BytesVector entries ? entries.starts[ids()[row]] : starts[row];
  }

  public int length(int row) {
    return dictionary() instanceof BytesVector entries ? entries.lengths[ids()[row]] : lengths[row];
  }

  public byte[] copyOf(int row) {
    int start = start(row);
    return Arrays.copyOfRange(data(), start, start + length(row));
  }

  public boolean isEqual(int row, BytesVector other, int otherRow) {
    int start = start(row);
    int from = other.start(otherRow);
    return Arrays.equals(
        data(), start, start + length(row), other.data(), from, from + other.length(otherRow));
  }

  /** Eight bytes of an array as one number, in the order of unsigned bytes. */
  public static long wordAt(byte[] array, int offset) {
    return (long) BIG_ENDIAN_LONG.get(array, offset);
  }

  public static void putWord(byte[] array, int offset, long word) {
    BIG_ENDIAN_LONG.set(array, offset, word);
  }

  /**
   * Compares as unsigned bytes. Both vectors are flat, and both values have eight bytes or more, of
   * which the first {@code shared} are equal.
   */
  public int compareLong(int row, BytesVector other, int otherRow, int shared) {
    int start = starts[row];
    int otherStart = other.starts[otherRow];
    int last = Math.min(lengths[row], other.lengths[otherRow]) - Long.BYTES;
    // For keys of ordinary length this is several times quicker than Arrays.compareUnsigned.
    for (int offset = shared; ; offset += Long.BYTES) {
      int at = Math.min(offset, last);
      long word = wordAt(data, start + at);
      long otherWord = wordAt(other.data, otherStart + at);
      if (word != otherWord) {
        return Long.compareUnsigned(word, otherWord);
      }
      if (at == last) {
        return Integer.compare(lengths[row], other.lengths[otherRow]);
      }
    }
  }

  public void add(byte[] value) {
    add(value, 0, value.length);
  }

  public void add(byte[] source, int offset, int length) {
    int start = allocate(length);
    System.arraycopy(source, offset, data, start, length);
    addSlice(start, length);
  }

  /** Makes room in {@link #data} for the caller to fill, and returns where it starts. */
  public int allocate(int bytes) {
    flatten();
    int start = used;
    used = Math.addExact(used, bytes);
    if (data.length < used) {
      data = Arrays.copyOf(data, capacityFor(data.length, used));
    }
    return start;
  }

  /**
   * Adds rows of allocated bytes, whose {@link #starts} and {@link #lengths} the caller then
   * writes.
   */
  public void addSlices(int count) {
    extend(count);
  }

  /** The backing array of a flat vector. */
  public int[] starts() {
    return starts;
  }

  /** The backing array of a flat vector. */
  public int[] lengths() {
    return lengths;
  }

  /** Adds a row made of bytes that were allocated before. */
  public void addSlice(int start, int length) {
    int row = extend(1);
    starts[row] = start;
    lengths[row] = length;
  }

  @Override
  public void clear() {
    super.clear();
    used = 0;
  }

  @Override
  void appendValues(Vector source, Selection rows) {
    BytesVector input = (BytesVector) source;
    int first = extend(rows.count);
    gatherInts(input.starts, rows, starts, first);
    gatherInts(input.lengths, rows, lengths, first);
    long total = 0;
    int low = Integer.MAX_VALUE;
    int high = 0;
    for (int row = first; row < size; row++) {
      total += lengths[row];
      low = Math.min(low, starts[row]);
      high = Math.max(high, starts[row] + lengths[row]);
    }
    if (low <= high && high - low <= 2 * total) {
      // One copy is quicker than many, and a repeated row then costs no more bytes.
      int start = allocate(high - low);
      System.arraycopy(input.data, low, data, start, high - low);
      for (int row = first; row < size; row++) {
        starts[row] += start - low;
      }
    } else {
      int start = allocate((int) total);
      if (high - low > CACHED_BYTES) {
        prefetch(input.data, first, high - 1);
      }
      for (int row = first; row < size; row++) {
        System.arraycopy(input.data, starts[row], data, start, lengths[row]);
        starts[row] = start;
        start += lengths[row];
      }
    }
  }

  /** These loads overlap, where each copy would wait for its own. */
  private void prefetch(byte[] source, int first, int lastByte) {
    int sum = 0;
    for (int row = first; row < size; row++) {
      sum += source[Math.min(starts[row], lastByte)];
    }
    prefetched = sum;
  }

  @Override
  void padValues(int count) {
    int first = extend(count);
    Arrays.fill(starts, first, size, 0);
    Arrays.fill(lengths, first, size, 0);
  }

  @Override
  void spreadValues(int start, int end, boolean[] gaps, int count) {
    spreadInts(starts, start, end, gaps, count);
    spreadInts(lengths, start, end, gaps, count);
  }

  @Override
  long valueBytes() {
    return used + 2L * size * Integer.BYTES;
  }

  private int extend(int count) {
    int first = size;
    size += count;
    if (starts.length < size) {
      starts = grow(starts, size);
      lengths = grow(lengths, size);
    }
    return first;
  }

  /**
   * Lets an empty vector's {@link #addSlice slices} point into the bytes of a flat one, which must
   * then never change. This vector must not be cleared.
   */
  public void borrowBytes(BytesVector other) {
    extend(other.size);
    clear();
    data = other.data;
    // With no room left, the next allocation moves to an array of its own.
    used = data.length;
  }

  /** Takes the rows to come to be as long as those that there are. */
  @Override
  public void ensureCapacity(int rows) {
    if (size > 0 && size < rows && dictionary() == null) {
      starts = grow(starts, rows);
      lengths = grow(lengths, rows);
      int bytes = (int) Math.min(Integer.MAX_VALUE - 8, (long) used * rows / size);
      data = data.length < bytes ? Arrays.copyOf(data, bytes) : data;
    }
  }

  /** Brings the values of {@code rows[picks[i]]} into cache, leaving out rows that are -1. */
  public void prefetch(int[] rows, int[] picks, int count) {
    int sum = 0;
    for (int i = 0; i < count && used > 0; i++) {
      int row = rows[picks[i]];
      row &= ~(row >> 31);
      sum +=
          data[Math.min(starts[row], used - 1)] + data[Math.max(0, starts[row] + lengths[row] - 1)];
    }
    prefetched = sum;
  }

  /** The lengths of all rows, added up. */
  public long totalLength() {
    long total = 0;
    for (int row = 0; row < size; row++) {
      total += length(row);
    }
    return total;
  }

  @Override
  long capacityBytes() {
    return data.length + 2L * starts.length * Integer.BYTES;
  }
}
