package dev.gallop.datasource.page;

import java.io.Closeable;
import java.io.IOException;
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

  private final Path path;
  private final long length;
  private final FileSystem fileSystem;
  private final ReadCounters counters;
  private @Nullable FSDataInputStream checked;
  private @Nullable FSDataInputStream raw;

  public FileInput(Path path, long length, Configuration configuration, ReadCounters counters)
      throws IOException {
    this.path = path;
    this.length = length;
    this.fileSystem = path.getFileSystem(configuration);
    this.counters = counters;
  }

  public long length() {
    return length;
  }

  /** Reads a range, verified as far as the file system can. */
  public byte[] read(long offset, long size) throws IOException {
    if (offset < 0 || size < 0 || size > length - offset) {
      throw new MalformedPageException(size + " bytes at " + offset + " lie outside the file");
    }
    byte[] bytes = new byte[Math.toIntExact(size)];
    readChecked(offset, bytes, 0, bytes.length);
    return bytes;
  }

  @Override
  public void close() throws IOException {
    try (FSDataInputStream first = checked;
        FSDataInputStream second = raw) {
      checked = null;
      raw = null;
    }
  }

  ReadCounters counters() {
    return counters;
  }

  boolean isLocal() {
    return fileSystem instanceof ChecksumFileSystem;
  }

  /** Whether {@link #readUnchecked} leaves out a check. */
  boolean hasChecksumFile() throws IOException {
    return fileSystem instanceof ChecksumFileSystem local
        && local.getRawFileSystem().exists(local.getChecksumFile(path));
  }

  void readChecked(long offset, byte[] out, int at, int size) throws IOException {
    if (checked == null) {
      checked = fileSystem.open(path, STREAM_BUFFER_BYTES);
    }
    read(checked, offset, out, at, size);
  }

  void readUnchecked(long offset, byte[] out, int at, int size) throws IOException {
    if (!(fileSystem instanceof ChecksumFileSystem local)) {
      readChecked(offset, out, at, size);
      return;
    }
    if (raw == null) {
      raw = local.getRawFileSystem().open(path, STREAM_BUFFER_BYTES);
    }
    read(raw, offset, out, at, size);
  }

  // Hadoop's positioned and vectored reads are several times slower on local files.
  private void read(FSDataInputStream stream, long offset, byte[] out, int at, int size)
      throws IOException {
    stream.seek(offset);
    stream.readFully(out, at, size);
    counters.bytes += size;
  }
}
