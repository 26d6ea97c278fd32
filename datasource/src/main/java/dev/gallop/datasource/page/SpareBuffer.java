package dev.gallop.datasource.page;

/**
 * One page buffer of each kind for each thread. A reader that has finished its page leaves it here,
 * so that many columns and files take turns with one buffer that is in cache, and hold none in
 * between.
 */
final class SpareBuffer {
  static final SpareBuffer STORED = new SpareBuffer();
  static final SpareBuffer UNCOMPRESSED = new SpareBuffer();

  /** Enough for the pages of every common writer. */
  private static final int MAX_BYTES = 2 << 20;

  private static final byte[] NONE = new byte[0];

  @SuppressWarnings("ThreadLocalUsage") // Both instances are static.
  private final ThreadLocal<byte[]> held = ThreadLocal.withInitial(() -> NONE);

  private SpareBuffer() {}

  /** A buffer of at least this size, with any content. */
  byte[] take(int size) {
    byte[] spare = held.get();
    if (spare.length < size) {
      return new byte[size + Math.min(size, MAX_BYTES) / 8];
    }
    held.set(NONE);
    return spare;
  }

  /** Returns what the caller is left with. */
  byte[] give(byte[] buffer) {
    if (buffer.length > MAX_BYTES) {
      return buffer;
    } else if (buffer.length > held.get().length) {
      held.set(buffer);
    }
    return NONE;
  }
}
