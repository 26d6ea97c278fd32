package dev.gallop.core.vector;

import java.util.List;

/** Gathers rows into vectors until it is full, by rows or by bytes. */
public final class RowBuffer {
  /** Rows gathered before their width is known. */
  private static final int FIRST_STEP = 16;

  private final List<Layout> layouts;
  private final int maxRows;
  private final long maxBytes;
  private Vector[] vectors;
  private int size;
  private long bytes;
  private long rowBytes;

  public RowBuffer(List<Layout> layouts, int maxRows, long maxBytes) {
    this.layouts = layouts;
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    this.vectors = Layout.newVectors(layouts);
    this.rowBytes =
        Math.max(
            1,
            layouts.contains(Layout.BYTES)
                ? maxBytes / FIRST_STEP
                : (long) layouts.size() * Long.BYTES);
  }

  /** Appends at least one of the {@code count} rows at {@code from}, and returns how many. */
  public int append(Columns source, int from, int count) {
    assert !isFull();
    int taken =
        (int) Math.min(Math.min(count, maxRows - size), Math.max(1, (maxBytes - bytes) / rowBytes));
    Selection rows = Selection.range(from, taken);
    bytes = 0;
    for (int column = 0; column < vectors.length; column++) {
      source.gather(column, rows, vectors[column]);
      bytes += vectors[column].byteSize();
    }
    size += taken;
    rowBytes = Math.max(1, bytes / size);
    return taken;
  }

  public boolean isFull() {
    return size >= maxRows || (size > 0 && bytes + rowBytes > maxBytes);
  }

  public int size() {
    return size;
  }

  public Vector[] vectors() {
    return vectors;
  }

  public void clear() {
    for (Vector vector : vectors) {
      vector.clear();
    }
    size = 0;
    bytes = 0;
  }

  /** Hands the vectors over, and starts again with new ones. */
  public Vector[] detach() {
    Vector[] filled = vectors;
    vectors = Layout.newVectors(layouts);
    clear();
    return filled;
  }
}
