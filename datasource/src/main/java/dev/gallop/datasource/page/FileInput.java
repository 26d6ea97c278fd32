package dev.gallop.datasource.page;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Byte ranges of one file. Hadoop keeps checksums beside local files, and verifying them is slow,
 * so bytes that have a checksum of their own can be read past them.
 */
public final class FileInput implements Closeable {
  /** Small, because the checksum layer reads ahead by this much on every seek. */
  private static final int STREAM_BUFFER_BYTES = 4096;

  /** Such a file is verified and read whole sooner than it is opened a second time. */
  private static final int SMALL_FILE_BYTES = 64 << 10;

  /** Holds the footer and the page indexes of most files. */
  private static final int TAIL_BYTES = 8 << 10;

  private static final byte[] NOTHING = new byte[0];

  private final Path path;
  private final long length;
  private final FileSystem fileSystem;
  private final ReadCounters counters;
  private final @Nullable RemoteFile remote;
  private @Nullable FSDataInputStream checked;
  private @Nullable FSDataInputStream raw;

  /** The end of a local file, verified. */
  private byte[] tail = NOTHING;

  public FileInput(Path path, long length, Configuration configuration, ReadCounters counters)
      throws IOException {
    this.path = path;
    this.length = length;
    this.fileSystem = path.getFileSystem(configuration);
    this.counters = counters;
    this.remote = isLocal(path.toUri()) ? null : new RemoteFile(fileSystem, path, length, counters);
  }

  /** Whether small reads are cheap. */
  public static boolean isLocal(URI file) {
    return "file".equals(file.getScheme());
  }

  public long length() {
    return length;
  }

  /** Reads a footer or an index, verified as far as the file system can. */
  public byte[] read(long offset, long size) throws IOException {
    if (offset < 0 || size < 0 || size > length - offset) {
      throw new MalformedPageException(size + " bytes at " + offset + " lie outside the file");
    }
    byte[] bytes = new byte[Math.toIntExact(size)];
    if (remote != null) {
      remote.holdTailFrom(offset);
    } else if (length - offset <= TAIL_BYTES) {
      readTail(TAIL_BYTES, offset, bytes, 0, bytes.length);
      return bytes;
    }
    readChecked(offset, bytes, 0, bytes.length);
    return bytes;
  }

  /** Fetches ranges of a remote file, which are in order and apart, and serves reads from them. */
  public void hold(List<ByteRange> ranges) throws IOException {
    if (remote != null) {
      remote.hold(ranges);
    }
  }

  /** Frees what {@link #hold} fetched. Closing does not. */
  public void drop(List<ByteRange> ranges) {
    if (remote != null) {
      remote.drop(ranges);
    }
  }

  @Override
  public void close() throws IOException {
    try (FSDataInputStream first = checked;
        FSDataInputStream second = raw;
        RemoteFile third = remote) {
      checked = null;
      raw = null;
      tail = NOTHING;
    }
  }

  ReadCounters counters() {
    return counters;
  }

  /** How many bytes from an offset on can be read with no request to another machine. */
  long nearBytesAt(long offset) {
    return remote == null ? length - offset : remote.heldAt(offset);
  }

  /** Whether {@link #readUnchecked} leaves out a check. */
  boolean hasChecksumFile() throws IOException {
    return remote == null
        && length > SMALL_FILE_BYTES
        && fileSystem instanceof ChecksumFileSystem local
        && local.getRawFileSystem().exists(local.getChecksumFile(path));
  }

  void readChecked(long offset, byte[] out, int at, int size) throws IOException {
    if (remote != null) {
      remote.read(offset, out, at, size);
      return;
    }
    read(checkedStream(), offset, out, at, size);
  }

  void readUnchecked(long offset, byte[] out, int at, int size) throws IOException {
    if (remote != null || !(fileSystem instanceof ChecksumFileSystem local)) {
      readChecked(offset, out, at, size);
      return;
    }
    if (length <= SMALL_FILE_BYTES) {
      readTail(SMALL_FILE_BYTES, offset, out, at, size);
      return;
    }
    if (raw == null) {
      raw = local.getRawFileSystem().open(path, STREAM_BUFFER_BYTES);
    }
    read(raw, offset, out, at, size);
  }

  private FSDataInputStream checkedStream() throws IOException {
    if (checked == null) {
      checked = fileSystem.open(path, STREAM_BUFFER_BYTES);
    }
    return checked;
  }

  /** Reads from the file's last {@code tailBytes}, which are verified once and then held. */
  private void readTail(int tailBytes, long offset, byte[] out, int at, int size)
      throws IOException {
    if (offset < length - tail.length) {
      byte[] bytes = new byte[(int) Math.min(length, tailBytes)];
      checkedStream().seek(length - bytes.length);
      checkedStream().readFully(bytes);
      tail = bytes;
    }
    System.arraycopy(tail, (int) (offset - (length - tail.length)), out, at, size);
    counters.bytes += size;
  }

  // Hadoop's positioned and vectored reads are several times slower on local files.
  private void read(FSDataInputStream stream, long offset, byte[] out, int at, int size)
      throws IOException {
    stream.seek(offset);
    stream.readFully(out, at, size);
    counters.bytes += size;
  }
}
