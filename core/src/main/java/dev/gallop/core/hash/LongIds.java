package dev.gallop.core.hash;

import java.util.Arrays;

/** Numbers distinct {@code long}s from zero, by open addressing. */
final class LongIds {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** An id plus one, or zero. Sparse, so that few lookups take a second step. */
  private int[] slots = new int[32];

  /** The value of each id, from index one. */
  private long[] values = new long[9];

  private int shift = Long.SIZE - 5;
  private int size;
  private int nullId = -1;

  int size() {
    return size;
  }

  long byteSize() {
    return (long) slots.length * Integer.BYTES + (long) values.length * Long.BYTES;
  }

  /** The id, or -1. */
  int find(long value) {
    return slots[slotOf(value)] - 1;
  }

  /** Does what {@link #find} does for some values, with no branch on whether one is present. */
  void findAll(long[] wanted, int count, int[] out) {
    int[] table = slots;
    long[] known = values;
    for (int i = 0; i < count; i++) {
      long value = wanted[i];
      int entry = table[home(value)];
      long difference = known[entry] ^ value;
      boolean collides = ((difference | -difference) & -entry) < 0;
      out[i] = collides ? find(value) : entry - 1;
    }
  }

  int add(long value) {
    if (size + 1 == values.length) {
      expect(size + 1);
    }
    int slot = slotOf(value);
    if (slots[slot] == 0) {
      slots[slot] = ++size;
      values[size] = value;
    }
    return slots[slot] - 1;
  }

  int idOfNull(boolean adding) {
    if (adding && nullId < 0) {
      expect(size + 1);
      nullId = size++;
    }
    return nullId;
  }

  /** Keeps the table at most a third full with this many values. */
  void expect(int count) {
    if (count < values.length) {
      return;
    }
    int capacity = Math.max(count, 2 * size);
    int[] old = slots;
    slots =
        new int[Math.multiplyExact(Integer.highestOneBit(Math.multiplyExact(capacity, 3) - 1), 2)];
    values = Arrays.copyOf(values, capacity + 1);
    shift = Long.SIZE - Integer.numberOfTrailingZeros(slots.length);
    for (int entry : old) {
      if (entry != 0) {
        slots[slotOf(values[entry])] = entry;
      }
    }
  }

  private int home(long value) {
    return (int) (((value ^ (value >>> 32)) * GOLDEN_RATIO) >>> shift);
  }

  private int slotOf(long value) {
    int[] table = slots;
    int slot = home(value);
    while (table[slot] != 0 && values[table[slot]] != value) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }
}
