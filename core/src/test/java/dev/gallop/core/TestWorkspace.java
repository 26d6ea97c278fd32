package dev.gallop.core;

import dev.gallop.core.memory.SpillFile;
import dev.gallop.core.memory.Workspace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A workspace that spills to memory, and counts what has not been given back. */
final class TestWorkspace implements Workspace {
  private final int batchSize;
  private final long limit;
  long reserved;
  int openFiles;
  int blocksSpilled;

  TestWorkspace(int batchSize, long limit) {
    this.batchSize = batchSize;
    this.limit = limit;
  }

  @Override
  public int batchSize() {
    return batchSize;
  }

  @Override
  public boolean tryReserve(long bytes) {
    boolean fits = reserved + bytes <= limit;
    reserved += fits ? bytes : 0;
    return fits;
  }

  @Override
  public void release(long bytes) {
    reserved -= bytes;
  }

  @Override
  public SpillFile newSpillFile() {
    openFiles++;
    List<ByteBuffer> blocks = new ArrayList<>();
    return new SpillFile() {
      @Override
      public int write(ByteBuffer block) {
        blocksSpilled++;
        blocks.add(ByteBuffer.allocate(block.remaining()).put(block).flip());
        return blocks.size() - 1;
      }

      @Override
      public ByteBuffer read(int block) {
        return blocks.get(block).duplicate();
      }

      @Override
      public void close() {
        openFiles--;
      }
    };
  }

  @Override
  public void checkCancelled() {}
}
