package dev.gallop.core.memory;

/** The memory, disk and settings of one task. */
public interface Workspace {
  /** The most rows in an output batch. */
  int batchSize();

  /** Reserves all of the bytes, or none. */
  boolean tryReserve(long bytes);

  void release(long bytes);

  SpillFile newSpillFile();

  /** Throws if the task should stop. */
  void checkCancelled();
}
