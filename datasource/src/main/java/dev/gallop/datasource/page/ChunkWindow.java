package dev.gallop.datasource.page;

import java.io.IOException;
import java.io.InputStream;

/**
 * The part of a column chunk that is in memory. It reads further ahead the longer access stays
 * sequential, so a scan makes few requests and a seek wastes few bytes.
 */
final class ChunkWindow {
  private static final int MIN_READ = 512;

  /** A local read costs little, and small ones stay in the processor's cache. */
  private static final int MAX_LOCAL_READ_AHEAD = 32 << 10;

  /** A request for less takes no less time. */
  private static final int MIN_REMOTE_READ = 256 << 10;

  private static final int MAX_REMOTE_READ_AHEAD = 16 << 20;

  private final FileInput input;
  private final long chunkEnd;

  private byte[] buffer = new byte[0];
  private long start = -1;
  private int size;
  private int readAhead = MIN_READ;
  private boolean checked;

  ChunkWindow(FileInput input, long chunkEnd) {
    this.input = input;
    this.chunkEnd = Math.min(chunkEnd, input.length());
  }

  long heldBytes() {
    return buffer.length;
  }

  /** Reads everything from now on, and again, through the file system's checksums. */
  void useChecksums() {
    checked = true;
    size = 0;
  }

  /** A range of the file, valid until the next call. */
  PageBytes fetch(long offset, int length) throws IOException {
    int at = load(offset, length);
    return new PageBytes(buffer, at, at + length);
  }

  /** Says that the bytes before an offset are no longer needed. */
  void passed(long offset) {
    if (offset == start + size && size > MAX_LOCAL_READ_AHEAD) {
      buffer = SpareBuffer.STORED.give(buffer);
      start = offset;
      size = 0;
    }
  }

  private static byte[] newBuffer(int bytes) {
    return bytes > MAX_LOCAL_READ_AHEAD
        ? SpareBuffer.STORED.take(bytes)
        : new byte[bytes + bytes / 8];
  }

  /** Returns where the range starts in the buffer. */
  private int load(long offset, int length) throws IOException {
    long end = start + size;
    if (offset >= start && offset + length <= end) {
      return (int) (offset - start);
    }
    // Old writers understate a chunk's size, so only the end of the file is a hard limit.
    MalformedPageException.checkRange(
        length, offset < 0 ? -1 : input.length() - offset, "a page's size");
    boolean sequential = offset >= start && offset <= end;
    int kept = sequential ? (int) (end - offset) : 0;
    long near = kept + input.nearBytesAt(offset + kept);
    int grown = sequential ? 4 * readAhead : MIN_READ;
    readAhead =
        near >= length
            ? (int) Math.min(near, Math.min(MAX_LOCAL_READ_AHEAD, grown))
            : Math.max(MIN_REMOTE_READ, Math.min(MAX_REMOTE_READ_AHEAD, grown));
    int wanted = (int) Math.max(length, Math.min(readAhead, chunkEnd - offset));
    byte[] target = buffer.length >= wanted ? buffer : newBuffer(wanted);
    if (kept > 0) {
      System.arraycopy(buffer, size - kept, target, 0, kept);
    }
    buffer = target;
    start = offset;
    size = 0;
    if (checked) {
      input.readChecked(offset + kept, buffer, kept, wanted - kept);
    } else {
      input.readUnchecked(offset + kept, buffer, kept, wanted - kept);
    }
    size = wanted;
    return 0;
  }

  /** The file from an offset on, for headers, whose length shows only as they are parsed. */
  final class Stream extends InputStream {
    long position;

    Stream(long position) {
      this.position = position;
    }

    @Override
    public int read() throws IOException {
      int at = load(position++, 1);
      return buffer[at] & 0xFF;
    }

    @Override
    public int read(byte[] out, int offset, int length) throws IOException {
      int at = load(position, length);
      System.arraycopy(buffer, at, out, offset, length);
      position += length;
      return length;
    }
  }
}
