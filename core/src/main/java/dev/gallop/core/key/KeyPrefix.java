package dev.gallop.core.key;

import dev.gallop.core.vector.BytesVector;
import java.util.Arrays;
import java.util.List;

/** Compares keys by all their parts but the last. Keys that share those are a <i>group</i>. */
public final class KeyPrefix {
  private final KeyEncoder encoder;
  private final int sharedParts;

  /** The bits of a narrow key that hold its last part. */
  private final long lastPart;

  public KeyPrefix(List<KeyPart> parts) {
    this.encoder = new KeyEncoder(parts);
    this.sharedParts = parts.size() - 1;
    this.lastPart =
        sharedParts > 0 && encoder.isNarrow()
            ? (1L << KeyEncoder.packedBits(encoder.parts.get(sharedParts))) - 1
            : -1;
  }

  /** Whether a key is in the same group as a row of some others. */
  public boolean isShared(Key key, Keys others, int row) {
    if (sharedParts == 0 || encoder.isNarrow()) {
      return sharedParts == 0
          || ((key.keys().words()[key.row()] ^ others.words()[row]) & ~lastPart) == 0;
    }
    return others.commonPrefix(row, key) >= length(key);
  }

  /** All keys of a key's group. */
  public KeyRange rangeOf(Key key) {
    if (sharedParts == 0) {
      return KeyRange.ALL;
    }
    if (encoder.isNarrow()) {
      long word = key.keys().words()[key.row()];
      long last = word | lastPart;
      return new KeyRange(
          narrow(word & ~lastPart), last == Long.MAX_VALUE ? null : narrow(last + 1));
    }
    int length = length(key);
    byte[] bytes = Arrays.copyOf(key.keys().bytes.copyOf(key.row()), length + 1);
    // The last part starts with a marker, and every marker is less than this.
    bytes[length] = (byte) 0xFF;
    return new KeyRange(wide(bytes, length), wide(bytes, length + 1));
  }

  /** The bytes that the shared parts take in a wide key. */
  private int length(Key key) {
    BytesVector bytes = key.keys().bytes;
    byte[] data = bytes.data();
    int start = bytes.start(key.row());
    int at = start;
    for (int part = 0; part < sharedParts; part++) {
      if (encoder.hasMarker(part) && data[at++] != KeyEncoder.VALUE_MARKER) {
        continue;
      }
      if (encoder.parts.get(part).kind() != KeyPart.Kind.BYTES) {
        at += Long.BYTES;
        continue;
      }
      while (data[at] != 0) {
        at++;
      }
      at++;
    }
    return at - start;
  }

  private static Key narrow(long word) {
    Keys keys = new Keys();
    keys.words.add(word);
    return keys.get(0);
  }

  private static Key wide(byte[] bytes, int length) {
    Keys keys = new Keys();
    keys.bytes.add(bytes, 0, length);
    keys.words.add(keys.word(0, 0));
    return keys.get(0);
  }
}
