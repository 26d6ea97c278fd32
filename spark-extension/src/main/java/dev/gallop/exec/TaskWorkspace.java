package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.memory.SpillFile;
import dev.gallop.core.memory.Workspace;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Memory from Spark's task memory manager, and spill files from its block manager. Gallop spills
 * when a reservation fails, and cannot do so at another operator's request, so it leaves the others
 * at least half of the task's share.
 */
final class TaskWorkspace extends MemoryConsumer implements Workspace {
  private final TaskContext context;
  private final int batchSize;
  private final long limit;
  private final JoinMetrics metrics;
  private long peak;

  private TaskWorkspace(TaskContext context, GallopSettings settings, JoinMetrics metrics) {
    super(
        context.taskMemoryManager(),
        context.taskMemoryManager().pageSizeBytes(),
        MemoryMode.ON_HEAP);
    this.context = context;
    this.batchSize = settings.batchSize();
    this.limit = Math.min(settings.taskMemory(), shareOfHeap() / 2);
    this.metrics = metrics;
  }

  static TaskWorkspace open(TaskContext context, GallopSettings settings, JoinMetrics metrics) {
    TaskWorkspace workspace = new TaskWorkspace(context, settings, metrics);
    onCompletion(
        context,
        () -> {
          metrics.peakMemory().add(workspace.peak);
          context.taskMetrics().incPeakExecutionMemory(workspace.peak);
        });
    return workspace;
  }

  /** Actions run in the reverse of the order that they were given in. */
  static void onCompletion(TaskContext context, Runnable action) {
    context.addTaskCompletionListener((TaskCompletionListener) ended -> action.run());
  }

  @Override
  public int batchSize() {
    return batchSize;
  }

  @Override
  public boolean tryReserve(long bytes) {
    if (getUsed() + bytes > limit) {
      return false;
    }
    long granted = acquireMemory(bytes);
    if (granted < bytes) {
      freeMemory(granted);
      return false;
    }
    peak = Math.max(peak, getUsed());
    return true;
  }

  @Override
  public void release(long bytes) {
    if (bytes > 0) {
      freeMemory(bytes);
    }
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    return 0;
  }

  @Override
  public SpillFile newSpillFile() {
    return new BlockSpillFile(
        (raw, stored) -> {
          metrics.spilled().add(raw);
          context.taskMetrics().incMemoryBytesSpilled(raw);
          context.taskMetrics().incDiskBytesSpilled(stored);
        });
  }

  @Override
  public void checkCancelled() {
    context.killTaskIfInterrupted();
  }

  private static long shareOfHeap() {
    SparkEnv env = SparkEnv.get();
    long pool =
        env.memoryManager().maxOnHeapStorageMemory()
            + env.memoryManager().onHeapExecutionMemoryUsed();
    return pool
        / Math.max(
            1,
            env.conf().getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors()));
  }
}
