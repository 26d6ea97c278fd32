package dev.gallop.core.vector;

/** Values of up to 32 bits. */
public final class IntVector extends Vector {
  private static final long serialVersionUID = 1L;

  private int[] values = new int[0];

  @Override
  public Layout layout() {
    return Layout.INT;
  }

  public int get(int row) {
    return dictionary() instanceof IntVector entries ? entries.values[ids()[row]] : values[row];
  }

  /** Flattens, and returns the backing array. */
  public int[] values() {
    flatten();
    return values;
  }

  /** Adds rows that the caller then writes at the end of the returned array. */
  public int[] extend(int count) {
    flatten();
    size += count;
    values = grow(values, size);
    return values;
  }

  /** Makes this a vector of {@code count} rows for the caller to write. */
  public int[] resize(int count) {
    clear();
    return extend(count);
  }

  public void add(int value) {
    int[] target = extend(1);
    target[size - 1] = value;
  }

  @Override
  void appendValues(Vector source, Selection rows) {
    int start = size;
    gatherInts(((IntVector) source).values, rows, extend(rows.count), start);
  }

  @Override
  void padValues(int count) {
    extend(count);
  }

  @Override
  void spreadValues(int start, int end, boolean[] gaps, int count) {
    spreadInts(values, start, end, gaps, count);
  }

  @Override
  long valueBytes() {
    return (long) size * Integer.BYTES;
  }

  @Override
  public void ensureCapacity(int rows) {
    values = grow(values, rows);
  }

  @Override
  long capacityBytes() {
    return (long) values.length * Integer.BYTES;
  }
}
