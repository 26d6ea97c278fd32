package dev.gallop.exec;

import java.io.Serializable;

/**
 * What a merge join may do with its tasks, since nothing above it relies on the opposite.
 *
 * @param splitsHotKeys it then reports no partitioning
 * @param mayHash it then reports no ordering, and a task hashes a small side rather than sort both
 * @param isChained the join above seeks in it, with keys of the same form
 */
public record Tasking(boolean splitsHotKeys, boolean mayHash, boolean isChained)
    implements Serializable {
  public static final Tasking KEPT = new Tasking(false, false, false);
  public static final Tasking SPLIT = new Tasking(true, false, false);
  public static final Tasking CHAINED = new Tasking(false, false, true);
}
