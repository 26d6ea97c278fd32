package dev.gallop.exec;

import dev.gallop.core.memory.SpillFile;
import dev.gallop.core.vector.LongVector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.storage.BlockId;

/** A file in Spark's local directories, compressed and encrypted as Spark's own spills are. */
final class BlockSpillFile implements SpillFile {
  /** Hears of each block's size in memory and on disk. */
  interface Listener {
    void spilled(long raw, long stored);
  }

  private final SerializerManager streams = SparkEnv.get().serializerManager();
  private final Listener listener;
  private final BlockId id;
  private final File path;
  private final RandomAccessFile file;
  private final LongVector offsets = new LongVector();
  private final LongVector rawSizes = new LongVector();

  static BlockSpillFile create(Listener listener) {
    var block = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    return new BlockSpillFile(block._1(), block._2(), listener);
  }

  BlockSpillFile(BlockId id, File path, Listener listener) {
    this.listener = listener;
    this.id = id;
    this.path = path;
    offsets.add(0);
    try {
      this.file = new RandomAccessFile(path, "rw");
    } catch (IOException e) {
      throw failure("create", e);
    }
  }

  @Override
  public int write(ByteBuffer block) {
    int index = rawSizes.size();
    ByteArrayOutputStream stored = new ByteArrayOutputStream(block.remaining() / 2);
    try {
      try (OutputStream out = streams.wrapStream(id, stored)) {
        out.write(block.array(), block.arrayOffset() + block.position(), block.remaining());
      }
      file.seek(offsets.get(index));
      file.write(stored.toByteArray());
    } catch (IOException e) {
      throw failure("write", e);
    }
    offsets.add(offsets.get(index) + stored.size());
    rawSizes.add(block.remaining());
    listener.spilled(block.remaining(), stored.size());
    return index;
  }

  @Override
  public ByteBuffer read(int block) {
    byte[] stored = new byte[(int) (offsets.get(block + 1) - offsets.get(block))];
    byte[] raw = new byte[(int) rawSizes.get(block)];
    try {
      file.seek(offsets.get(block));
      file.readFully(stored);
      try (DataInputStream in =
          new DataInputStream(streams.wrapStream(id, new ByteArrayInputStream(stored)))) {
        in.readFully(raw);
      }
    } catch (IOException e) {
      throw failure("read", e);
    }
    return ByteBuffer.wrap(raw);
  }

  @Override
  public void close() {
    try {
      file.close();
      Files.deleteIfExists(path.toPath());
    } catch (IOException e) {
      throw failure("delete", e);
    }
  }

  private UncheckedIOException failure(String action, IOException cause) {
    return new UncheckedIOException(
        "Cannot " + action + " the spill file " + path + ": " + cause.getMessage(), cause);
  }
}
