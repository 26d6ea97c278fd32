package dev.gallop.core.memory;

import java.nio.ByteBuffer;

/** Blocks of bytes on local disk. Closing deletes them. */
public interface SpillFile extends AutoCloseable {
  /** Stores the remaining bytes of a heap buffer, and returns the block's number. */
  int write(ByteBuffer block);

  ByteBuffer read(int block);

  @Override
  void close();
}
