package dev.gallop.core.hash;

import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;

/** Numbers distinct byte strings from zero, by open addressing. */
final class BytesIds {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** Rows whose slots are fetched together, and are still in the nearest cache when used. */
  private static final int STEP = 256;

  /** The value of each id. */
  final BytesVector values = new BytesVector();

  /**
   * Zero, or an id plus one in as many low bits as number the slots, under the rest of its hash.
   */
  private int[] slots = new int[16];

  /** Four bits for each slot, two set for each hash. It turns most absent values away. */
  private long[] filter = new long[1];

  private int nullId = -1;

  long byteSize() {
    return (long) slots.length * Integer.BYTES
        + (long) filter.length * Long.BYTES
        + values.heldBytes();
  }

  /** The id, or -1. */
  int find(BytesVector source, int row) {
    return idIn(slotOf(source, row, hash(source, row)));
  }

  /**
   * Does what {@link #find} does for the first rows of a flat vector. Each step is a loop of its
   * own, so that the processor waits for many rows' memory at once.
   */
  void findAll(BytesVector source, int rows, int[] out, IntVector scratch) {
    int[] candidates = scratch.resize(2 * rows);
    hashAll(source, rows, out);
    int count = passFilter(out, rows, candidates);
    for (int i = 0; i < count; i++) {
      candidates[rows + i] = slots[out[candidates[i]] & (slots.length - 1)];
    }
    findByHash(candidates, count, rows, out);
    values.prefetch(out, candidates, count);
    confirm(source, candidates, count, out);
    for (int row = 0; source.mayHaveNulls() && row < rows; row++) {
      out[row] = source.isNull(row) ? nullId : out[row];
    }
  }

  int add(BytesVector source, int row) {
    return add(source, row, hash(source, row), false);
  }

  /**
   * Does what {@link #add} does for the first rows of a flat vector.
   *
   * @param lasting whether the vector will never change, so that its bytes need no copy
   */
  void addAll(BytesVector source, int rows, boolean lasting, int[] out, IntVector scratch) {
    boolean borrows = lasting && values.size() == 0;
    if (values.size() == 0) {
      grow(rows);
    }
    if (borrows) {
      values.borrowBytes(source);
    }
    hashAll(source, rows, out);
    int[] fetched = scratch.resize(STEP);
    for (int from = 0; from < rows; from += STEP) {
      addStep(source, from, Math.min(rows, from + STEP), borrows, out, fetched);
    }
  }

  int idOfNull(boolean adding) {
    if (adding && nullId < 0) {
      nullId = values.size();
      values.appendNulls(1);
      grow(values.size());
    }
    return nullId;
  }

  private static void hashAll(BytesVector source, int rows, int[] out) {
    byte[] data = source.data();
    int[] starts = source.starts();
    int[] lengths = source.lengths();
    for (int row = 0; row < rows; row++) {
      out[row] = hash(data, starts[row], lengths[row]);
    }
  }

  /** Lists the rows whose hashes may be present, and makes the others -1. */
  private int passFilter(int[] hashes, int rows, int[] candidates) {
    long[] words = filter;
    for (int row = 0; row < rows; row++) {
      int hash = hashes[row];
      long word = words[hash & (words.length - 1)];
      candidates[row] = (int) (word >>> firstBit(hash) & word >>> secondBit(hash)) & 1;
    }
    int count = 0;
    for (int row = 0; row < rows; row++) {
      int present = candidates[row];
      hashes[row] |= present - 1;
      candidates[count] = row;
      count += present;
    }
    return count;
  }

  /** Replaces hashes by the first ids that have them. Their home slots start at {@code homes}. */
  private void findByHash(int[] candidates, int count, int homes, int[] out) {
    int[] table = slots;
    int mask = table.length - 1;
    for (int i = 0; i < count; i++) {
      int hash = out[candidates[i]];
      int entry = candidates[homes + i];
      for (int slot = hash; ((entry ^ hash) & ~mask) != 0 && entry != 0; ) {
        entry = table[++slot & mask];
      }
      out[candidates[i]] = (entry & mask) - 1;
    }
  }

  private void confirm(BytesVector source, int[] candidates, int count, int[] ids) {
    for (int i = 0; i < count; i++) {
      int row = candidates[i];
      if (ids[row] >= 0 && !values.isEqual(ids[row], source, row)) {
        ids[row] = find(source, row);
      }
    }
  }

  private void addStep(
      BytesVector source, int from, int to, boolean borrows, int[] out, int[] fetched) {
    for (int row = from; row < to; row++) {
      fetched[row - from] = slots[out[row] & (slots.length - 1)];
    }
    for (int row = from; row < to; row++) {
      out[row] = source.isNull(row) ? idOfNull(true) : add(source, row, out[row], borrows);
    }
  }

  private int add(BytesVector source, int row, int hash, boolean borrows) {
    int slot = slotOf(source, row, hash);
    if (slots[slot] != 0) {
      return idIn(slot);
    }
    int id = values.size();
    if (borrows) {
      values.addSlice(source.start(row), source.length(row));
    } else {
      values.add(source.data(), source.start(row), source.length(row));
    }
    fill(slot, hash, id);
    grow(id + 1);
    return id;
  }

  private void fill(int slot, int hash, int id) {
    slots[slot] = (hash & -slots.length) | (id + 1);
    filter[hash & (filter.length - 1)] |= 1L << firstBit(hash) | 1L << secondBit(hash);
  }

  private int idIn(int slot) {
    return (slots[slot] & (slots.length - 1)) - 1;
  }

  private int slotOf(BytesVector source, int row, int hash) {
    int mask = slots.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      int entry = slots[slot];
      if (entry == 0
          || (((entry ^ hash) & ~mask) == 0 && values.isEqual((entry & mask) - 1, source, row))) {
        return slot;
      }
    }
  }

  private static int firstBit(int hash) {
    return hash >>> 26;
  }

  private static int secondBit(int hash) {
    return hash >>> 20 & (Long.SIZE - 1);
  }

  /** Keeps the table at most half full with this many values. */
  private void grow(int count) {
    if (count > slots.length / 2) {
      rehash(Math.multiplyExact(Integer.highestOneBit(count - 1), 4));
    }
  }

  private void rehash(int capacity) {
    slots = new int[capacity];
    filter = new long[capacity / 16];
    for (int id = 0; id < values.size(); id++) {
      if (!values.isNull(id)) {
        int hash = hash(values, id);
        fill(slotOf(values, id, hash), hash, id);
      }
    }
  }

  private static long mix(long value) {
    long product = value * MULTIPLIER;
    return product ^ (product >>> 29);
  }

  private static int hash(BytesVector source, int row) {
    return hash(source.data(), source.start(row), source.length(row));
  }

  /** Two lanes, so that their multiplications overlap. The last word may overlap the one before. */
  private static int hash(byte[] data, int start, int length) {
    int at = start;
    int end = at + length;
    long first = length;
    long second = 0;
    if (length < Long.BYTES) {
      for (; at < end; at++) {
        second = (second << Byte.SIZE) | (data[at] & 0xFF);
      }
    } else {
      for (; end - at > 2 * Long.BYTES; at += 2 * Long.BYTES) {
        first = mix(first ^ BytesVector.wordAt(data, at));
        second = mix(second ^ BytesVector.wordAt(data, at + Long.BYTES));
      }
      first ^= BytesVector.wordAt(data, Math.min(at, end - Long.BYTES));
      second ^= BytesVector.wordAt(data, end - Long.BYTES);
    }
    return (int) ((mix(mix(first) + second) * MULTIPLIER) >>> Integer.SIZE);
  }
}
