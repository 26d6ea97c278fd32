package dev.gallop.core.vector;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A growable column. It holds either values or, while everything in it came from one dictionary,
 * only their ids. The slot of a null row holds some readable value that means nothing.
 */
public abstract sealed class Vector implements Serializable
    permits IntVector, LongVector, BytesVector {
  private static final long serialVersionUID = 1L;

  int size;
  private boolean hasNulls;
  private boolean[] nulls = new boolean[0];
  private int[] ids = new int[0];
  private @Nullable Vector dictionary;

  public abstract Layout layout();

  public final int size() {
    return size;
  }

  /** False only if no row is null. */
  public final boolean mayHaveNulls() {
    return hasNulls;
  }

  public final boolean isNull(int row) {
    return hasNulls && row < nulls.length && nulls[row];
  }

  /** A flag for each row, or null if no row is null. */
  public final boolean @Nullable [] nulls() {
    return hasNulls ? nullFlags() : null;
  }

  /** What {@link #ids} point into, or null if this vector holds its values itself. */
  public final @Nullable Vector dictionary() {
    return dictionary;
  }

  public final int[] ids() {
    return ids;
  }

  public void clear() {
    if (hasNulls) {
      Arrays.fill(nulls, 0, Math.min(size, nulls.length), false);
    }
    size = 0;
    hasNulls = false;
    dictionary = null;
  }

  public final void append(Vector source, Selection rows) {
    int start = size;
    Vector encoding = source.dictionary;
    if (encoding == null) {
      flatten();
      appendValues(source, rows);
    } else if (layout() == Layout.BYTES && canHoldIds(encoding)) {
      gatherInts(source.ids, rows, extendIds(encoding, rows.count), start);
    } else if (rows.rows == null) {
      flatten();
      appendValues(encoding, Selection.of(source.ids, rows.from, rows.count));
    } else {
      flatten();
      ids = grow(ids, rows.count);
      gatherInts(source.ids, rows, ids, 0);
      appendValues(encoding, Selection.of(ids, 0, rows.count));
    }
    copyNulls(source, rows, start);
  }

  /** Makes rows null where they are null in a vector of the same size and any layout. */
  public final void copyNulls(Vector source) {
    copyNulls(source, Selection.range(0, size), 0);
  }

  /** Makes the rows from {@code start} on null where some rows of another vector are. */
  public final void copyNulls(Vector source, Selection rows, int start) {
    if (source.hasNulls) {
      boolean[] flags = nullFlags();
      boolean[] sourceFlags = source.nullFlags();
      int[] picks = rows.rows;
      if (picks == null) {
        System.arraycopy(sourceFlags, rows.from, flags, start, rows.count);
      } else {
        for (int i = 0, from = rows.from, count = rows.count; i < count; i++) {
          flags[start + i] = sourceFlags[picks[from + i]];
        }
      }
    }
  }

  /** Also makes those rows null that are null in another vector of the same size. */
  public final void addNulls(Vector source) {
    if (source.hasNulls) {
      boolean[] flags = nullFlags();
      boolean[] sourceFlags = source.nullFlags();
      for (int row = 0; row < size; row++) {
        flags[row] |= sourceFlags[row];
      }
    }
  }

  public final void setNull(int row) {
    nullFlags()[row] = true;
  }

  /** Whether a row has the same bits as a row of a vector of the same layout, or both are null. */
  public final boolean isSame(int row, Vector other, int otherRow) {
    if (isNull(row) || other.isNull(otherRow)) {
      return isNull(row) && other.isNull(otherRow);
    } else if (this instanceof IntVector ints) {
      return ints.get(row) == ((IntVector) other).get(otherRow);
    } else if (this instanceof LongVector longs) {
      return longs.get(row) == ((LongVector) other).get(otherRow);
    }
    return ((BytesVector) this).isEqual(row, (BytesVector) other, otherRow);
  }

  /** The first later row that is not the {@link #isSame same} as a row, or {@code to}. */
  public final int endOfRun(int row, int to) {
    int end = row + 1;
    if (dictionary != null && !hasNulls && end < to) {
      int differing = Arrays.mismatch(ids, row, to - 1, ids, end, to);
      end = differing < 0 ? to : end + differing;
    }
    while (end < to && isSame(row, this, end)) {
      end++;
    }
    return end;
  }

  /** Whether {@link #extendIds} may be called with this dictionary. */
  public final boolean canHoldIds(Vector encoding) {
    return size == 0 || dictionary == encoding;
  }

  /**
   * Adds rows whose ids the caller then writes at the end of the returned array. The dictionary has
   * no nulls, at least one entry, and never changes.
   */
  public final int[] extendIds(Vector encoding, int count) {
    assert canHoldIds(encoding) && encoding.size > 0;
    dictionary = encoding;
    size += count;
    ids = grow(ids, size);
    return ids;
  }

  /** Replaces ids by their values. */
  public final void flatten() {
    Vector encoding = dictionary;
    if (encoding != null) {
      int count = size;
      dictionary = null;
      size = 0;
      appendValues(encoding, Selection.of(ids, 0, count));
    }
  }

  public final void appendNulls(int count) {
    int start = size;
    pad(count);
    Arrays.fill(nullFlags(), start, size, true);
  }

  /**
   * Inserts a null wherever {@code gaps} says so, among the rows from {@code start} on, which then
   * number {@code count}.
   */
  public final void spread(int start, boolean[] gaps, int count) {
    int end = size;
    pad(start + count - end);
    if (dictionary != null) {
      spreadInts(ids, start, end, gaps, count);
    } else {
      spreadValues(start, end, gaps, count);
    }
    if (!hasNulls) {
      System.arraycopy(gaps, 0, nullFlags(), start, count);
      return;
    }
    boolean[] flags = nullFlags();
    for (int i = count - 1; i >= 0; i--) {
      end -= gaps[i] ? 0 : 1;
      flags[start + i] = flags[end];
      flags[start + i] |= gaps[i];
    }
  }

  /** The bytes that the rows take, a shared dictionary aside. */
  public final long byteSize() {
    return dictionary != null ? (long) size * Integer.BYTES : valueBytes();
  }

  /** The same for some vectors together. */
  public static long byteSizeOf(Vector[] vectors) {
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += vector.byteSize();
    }
    return bytes;
  }

  /** The bytes of the arrays, with their room to grow, a shared dictionary aside. */
  public final long heldBytes() {
    return nulls.length + (long) ids.length * Integer.BYTES + capacityBytes();
  }

  /** Makes room for this many rows. */
  public abstract void ensureCapacity(int rows);

  abstract long capacityBytes();

  /** Appends from a flat vector of the same layout to this flat vector, ignoring nulls. */
  abstract void appendValues(Vector source, Selection rows);

  abstract void padValues(int count);

  abstract void spreadValues(int start, int end, boolean[] gaps, int count);

  abstract long valueBytes();

  private void pad(int count) {
    Vector encoding = dictionary;
    if (encoding != null) {
      int start = size;
      Arrays.fill(extendIds(encoding, count), start, size, 0);
    } else {
      padValues(count);
    }
  }

  final boolean[] nullFlags() {
    hasNulls = true;
    if (nulls.length < size) {
      nulls = Arrays.copyOf(nulls, capacityFor(nulls.length, size));
    }
    return nulls;
  }

  static int capacityFor(int current, int needed) {
    return (int) Math.max(needed, Math.min(2L * current, Integer.MAX_VALUE - 8));
  }

  static int[] grow(int[] array, int needed) {
    return array.length >= needed ? array : Arrays.copyOf(array, capacityFor(array.length, needed));
  }

  static void gatherInts(int[] source, Selection selection, int[] target, int offset) {
    int[] rows = selection.rows;
    int from = selection.from;
    int count = selection.count;
    if (rows == null) {
      System.arraycopy(source, from, target, offset, count);
    } else {
      for (int i = 0; i < count; i++) {
        target[offset + i] = source[rows[from + i]];
      }
    }
  }

  static void spreadInts(int[] values, int start, int end, boolean[] gaps, int count) {
    for (int i = count - 1; i >= 0; i--) {
      // All ones for a value. Gaps come at random, so a branch would often be mispredicted.
      int present = (gaps[i] ? 1 : 0) - 1;
      end += present;
      values[start + i] = values[end] & present;
    }
  }
}
