package dev.gallop.core.memory;

/** One owner's share of a task's memory. */
public final class Reservation implements AutoCloseable {
  /** A smaller surplus is not worth two calls to the memory manager. */
  private static final long SLACK_BYTES = 4 << 20;

  private final Workspace workspace;
  private long held;

  public Reservation(Workspace workspace) {
    this.workspace = workspace;
  }

  public long held() {
    return held;
  }

  /** Makes the share cover {@code bytes}, or leaves it as it is and returns false. */
  public boolean tryCover(long bytes) {
    if (bytes > held) {
      if (!workspace.tryReserve(bytes - held)) {
        return false;
      }
      held = bytes;
    } else if (held - bytes > SLACK_BYTES) {
      workspace.release(held - bytes);
      held = bytes;
    }
    return true;
  }

  /** The same, for a share that only grows. It asks ahead, to spare the memory manager. */
  public boolean tryGrow(long bytes) {
    return bytes <= held || tryCover(bytes + bytes / 8) || tryCover(bytes);
  }

  @Override
  public void close() {
    workspace.release(held);
    held = 0;
  }
}
