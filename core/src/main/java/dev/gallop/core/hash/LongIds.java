package dev.gallop.core.hash;

/** Numbers distinct {@code long}s from zero, by open addressing. */
final class LongIds {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** Each slot is a value and then its id plus one, so that a lookup touches one cache line. */
  private long[] slots = new long[32];

  private int shift = Long.SIZE - 4;
  private int size;

  int size() {
    return size;
  }

  long byteSize() {
    return (long) slots.length * Long.BYTES;
  }

  /** The id, or -1. */
  int find(long value) {
    return (int) slots[slotOf(value) + 1] - 1;
  }

  int add(long value) {
    int slot = slotOf(value);
    if (slots[slot + 1] != 0) {
      return (int) slots[slot + 1] - 1;
    }
    slots[slot] = value;
    slots[slot + 1] = ++size;
    if (size > slots.length / 4) {
      expect(size);
    }
    return size - 1;
  }

  /** Uses up an id that no value will have. */
  int skipId() {
    return size++;
  }

  private int slotOf(long value) {
    long[] table = slots;
    int slot = (int) (((value ^ (value >>> 32)) * GOLDEN_RATIO) >>> shift) << 1;
    while (table[slot] != value && table[slot + 1] != 0) {
      slot = (slot + 2) & (table.length - 1);
    }
    return slot;
  }

  /** Keeps the table at most half full with this many values. */
  void expect(int values) {
    if (values <= slots.length / 4) {
      return;
    }
    long[] old = slots;
    slots = new long[Math.multiplyExact(Integer.highestOneBit(values - 1), 8)];
    shift = Long.SIZE + 1 - Integer.numberOfTrailingZeros(slots.length);
    for (int at = 0; at < old.length; at += 2) {
      if (old[at + 1] != 0) {
        int slot = slotOf(old[at]);
        slots[slot] = old[at];
        slots[slot + 1] = old[at + 1];
      }
    }
  }
}
