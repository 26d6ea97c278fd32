package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.memory.SpillFile;
import dev.gallop.core.memory.Workspace;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/**
 * One operator's memory from Spark's task memory manager, and spill files from its block manager.
 */
public final class TaskWorkspace implements Workspace {
  private final TaskContext context;
  private final int batchSize;
  private final TaskMemory memory;
  private final MemoryMetrics metrics;
  private long held;
  private long peak;

  private TaskWorkspace(TaskContext context, GallopSettings settings, MemoryMetrics metrics) {
    this.context = context;
    this.batchSize = settings.batchSize();
    this.memory = TaskMemory.of(context, settings.taskMemory());
    this.metrics = metrics;
  }

  public static TaskWorkspace open(
      TaskContext context, GallopSettings settings, MemoryMetrics metrics) {
    TaskWorkspace workspace = new TaskWorkspace(context, settings, metrics);
    onCompletion(context, () -> metrics.peak().add(workspace.peak));
    return workspace;
  }

  /** Actions run in the reverse of the order that they were given in. */
  public static void onCompletion(TaskContext context, Runnable action) {
    context.addTaskCompletionListener((TaskCompletionListener) ended -> action.run());
  }

  @Override
  public int batchSize() {
    return batchSize;
  }

  @Override
  public boolean tryReserve(long bytes) {
    if (!memory.tryReserve(bytes)) {
      return false;
    }
    held += bytes;
    peak = Math.max(peak, held);
    return true;
  }

  @Override
  public void release(long bytes) {
    if (bytes > 0) {
      memory.freeMemory(bytes);
      held -= bytes;
    }
  }

  @Override
  public SpillFile newSpillFile() {
    return BlockSpillFile.create((raw, stored) -> {
      metrics.spilled().add(raw);
      context.taskMetrics().incMemoryBytesSpilled(raw);
      context.taskMetrics().incDiskBytesSpilled(stored);
    });
  }

  @Override
  public void checkCancelled() {
    context.killTaskIfInterrupted();
  }
}
