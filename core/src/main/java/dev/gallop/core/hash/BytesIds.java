package dev.gallop.core.hash;

import dev.gallop.core.vector.BytesVector;
import java.util.Arrays;

/** Numbers distinct byte strings from zero, by open addressing. */
final class BytesIds {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** The value of each id. */
  final BytesVector values = new BytesVector();

  /** A hash in the high half and an id plus one in the low half, or zero. */
  private long[] slots = new long[16];

  long byteSize() {
    return (long) slots.length * Long.BYTES + 2 * values.byteSize();
  }

  /** The id, or -1. */
  int find(BytesVector source, int row) {
    return (int) slots[slotOf(source, row, hash(source, row))] - 1;
  }

  int add(BytesVector source, int row) {
    int hash = hash(source, row);
    int slot = slotOf(source, row, hash);
    if (slots[slot] != 0) {
      return (int) slots[slot] - 1;
    }
    values.add(source.data(), source.start(row), source.length(row));
    slots[slot] = (long) hash << Integer.SIZE | values.size();
    if (values.size() > slots.length / 2) {
      grow();
    }
    return values.size() - 1;
  }

  /** Uses up an id that no value will have. */
  int skipId() {
    values.appendNulls(1);
    return values.size() - 1;
  }

  private int slotOf(BytesVector source, int row, int hash) {
    int start = source.start(row);
    int end = start + source.length(row);
    for (int slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      long entry = slots[slot];
      if (entry == 0) {
        return slot;
      }
      if ((int) (entry >>> Integer.SIZE) == hash) {
        int id = (int) entry - 1;
        int from = values.start(id);
        if (Arrays.equals(
            source.data(), start, end, values.data(), from, from + values.length(id))) {
          return slot;
        }
      }
    }
  }

  private static int hash(BytesVector source, int row) {
    byte[] data = source.data();
    int at = source.start(row);
    int end = at + source.length(row);
    long hash = end - at;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = mix(hash ^ BytesVector.wordAt(data, at));
    }
    long tail = 0;
    for (; at < end; at++) {
      tail = tail << Byte.SIZE | (data[at] & 0xFF);
    }
    return (int) (mix(hash ^ tail) * MULTIPLIER >>> Integer.SIZE);
  }

  private static long mix(long value) {
    long product = value * MULTIPLIER;
    return product ^ (product >>> 29);
  }

  private void grow() {
    long[] old = slots;
    slots = new long[Math.multiplyExact(old.length, 2)];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> Integer.SIZE) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
