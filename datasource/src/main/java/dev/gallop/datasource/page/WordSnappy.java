package dev.gallop.datasource.page;

import static dev.gallop.datasource.page.PageBytes.intAt;
import static dev.gallop.datasource.page.PageBytes.longAt;
import static dev.gallop.datasource.page.PageBytes.putLong;

/**
 * Snappy for pages of wide numbers. There, nearly every value is a few literal bytes and then a
 * copy from a value just before it. The native decoder writes the two apart, and stalls when it
 * reads them back as one word. This one joins them in a register, and writes whole values.
 */
final class WordSnappy {
  /** The most that one step writes: a short literal and the longest copy, in whole words. */
  private static final int MAX_STEP = 72;

  private WordSnappy() {}

  /** Does what {@link Codecs#decompress} does, into exactly {@code at..end}. */
  static void decompress(PageBytes in, byte[] out, int at, int end) {
    Codecs.checkSize(in.readVarint(), end - at);
    int position = at;
    while (in.remaining() > 0) {
      position = decodeWords(in, out, at, position, end);
      if (in.remaining() > 0) {
        position = decodeElement(in, out, at, position, end);
      }
    }
    Codecs.checkSize(position - at, end - at);
  }

  /** Runs while the stream has copies from a word back or more, each after at most 7 bytes. */
  private static int decodeWords(PageBytes in, byte[] out, int start, int from, int end) {
    byte[] data = in.array;
    int next = in.position();
    int lastNext = next + in.remaining() - 2 * Long.BYTES;
    int position = from;
    while (next < lastNext && position < end - MAX_STEP) {
      long head = longAt(data, next);
      int literal = 0;
      int copyAt = next;
      int copy = (int) head;
      if ((head & 0xFF) == 0) {
        literal = 1;
        copyAt += 2;
        copy = (int) (head >>> 16);
      } else if ((head & 3) == 0) {
        literal = ((int) head >>> 2 & 0x3F) + 1;
        if (literal >= Long.BYTES) {
          break;
        }
        copyAt += 1 + literal;
        copy = intAt(data, copyAt);
      }
      int length;
      int offset;
      int step;
      if ((copy & 3) == 1) {
        length = (copy >>> 2 & 7) + 4;
        offset = (copy << 3 & 0x700) | (copy >>> 8 & 0xFF);
        step = copyAt + 2 - next;
      } else if ((copy & 3) == 2) {
        length = (copy >>> 2 & 0x3F) + 1;
        offset = copy >>> 8 & 0xFFFF;
        step = copyAt + 3 - next;
      } else {
        break;
      }
      if (offset < Long.BYTES || offset > position - start) {
        break;
      }
      long copied = -1L << (literal << 3);
      long word = (longAt(out, position - offset) & copied) | (head >>> 8 & ~copied);
      putLong(out, position, word);
      int total = literal + length;
      if (total == Long.BYTES && offset == Long.BYTES && step <= Long.BYTES) {
        long tags = (-1L >>> (Long.SIZE - 8 * step)) & ~(~copied << 8);
        long shape = head & tags;
        word &= copied;
        while (next + step < lastNext
            && position < end - MAX_STEP
            && ((head = longAt(data, next + step)) & tags) == shape) {
          next += step;
          position += Long.BYTES;
          putLong(out, position, word | (head >>> 8 & ~copied));
        }
      }
      if (total > Long.BYTES) {
        int done = Long.BYTES;
        if (offset == Long.BYTES) {
          putLong(out, position + 8, word);
          putLong(out, position + 16, word);
          putLong(out, position + 24, word);
          putLong(out, position + 32, word);
          done = 40;
        }
        for (; done < total; done += Long.BYTES) {
          putLong(out, position + done, longAt(out, position + done - offset));
        }
      }
      position += total;
      next += step;
    }
    in.take(next - in.position());
    return position;
  }

  /** Any one element, as the format describes it. */
  private static int decodeElement(PageBytes in, byte[] out, int start, int position, int end) {
    int tag = in.readByte();
    int kind = tag & 3;
    long length = (kind == 1 ? (tag >>> 2 & 7) + 3 : tag >>> 2) + 1L;
    if (kind == 0 && length > 60) {
      length = littleEndian(in, (int) length - 60) + 1;
    }
    int count =
        MalformedPageException.checkRange(length, end - position, "a Snappy element's length");
    if (kind == 0) {
      System.arraycopy(in.array, in.take(count), out, position, count);
      return position + count;
    }
    long distance =
        kind == 1 ? (tag & 0xE0) << 3 | in.readByte() : littleEndian(in, kind == 2 ? 2 : 4);
    int offset =
        MalformedPageException.checkRange(distance - 1, position - start - 1L, "a Snappy offset")
            + 1;
    for (int i = position; i < position + count; i++) {
      out[i] = out[i - offset];
    }
    return position + count;
  }

  private static long littleEndian(PageBytes in, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (long) in.readByte() << (Byte.SIZE * i);
    }
    return value;
  }
}
