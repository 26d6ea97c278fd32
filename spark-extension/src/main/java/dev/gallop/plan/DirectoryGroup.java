package dev.gallop.plan;

import dev.gallop.datasource.file.ParquetTable.ListedFile;
import dev.gallop.datasource.scan.EvenTasks;
import java.util.ArrayList;
import java.util.List;

/** Both tables' files for some neighbouring partition values, which are joined in one go. */
final class DirectoryGroup {
  /** A small group keeps what it hashes in the processor's caches. */
  private static final int GROUPS_PER_TASK = 8;

  private final List<List<ListedFile>> sides = List.of(new ArrayList<>(), new ArrayList<>());
  private long bytes;

  void add(int side, ListedFile listed) {
    sides.get(side).add(listed);
    bytes += listed.file().length();
  }

  List<ListedFile> files(int side) {
    return sides.get(side);
  }

  static long bytesOf(List<DirectoryGroup> groups) {
    return groups.stream().mapToLong(group -> group.bytes).sum();
  }

  /**
   * Merges small groups, and deals the result in order to at least one task. Tasks are even, and
   * come in whole waves, as far as the groups' sizes allow.
   */
  static List<List<DirectoryGroup>> deal(List<DirectoryGroup> groups, long taskBytes, int cores) {
    long total = bytesOf(groups);
    double share =
        (double) total / EvenTasks.inWholeWaves((double) total / Math.max(1, taskBytes), cores);
    List<List<DirectoryGroup>> tasks = new ArrayList<>();
    long passed = 0;
    long lastTask = -1;
    for (DirectoryGroup group :
        merge(groups, Math.min(taskBytes, total / cores) / GROUPS_PER_TASK)) {
      long task = (long) ((passed + group.bytes / 2.0) / share);
      if (task != lastTask) {
        tasks.add(new ArrayList<>());
        lastTask = task;
      }
      tasks.get(tasks.size() - 1).add(group);
      passed += group.bytes;
    }
    return tasks.isEmpty() ? List.of(List.of()) : tasks;
  }

  private static List<DirectoryGroup> merge(List<DirectoryGroup> groups, long maxBytes) {
    List<DirectoryGroup> merged = new ArrayList<>();
    for (DirectoryGroup group : groups) {
      if (merged.isEmpty() || merged.get(merged.size() - 1).bytes + group.bytes > maxBytes) {
        merged.add(new DirectoryGroup());
      }
      DirectoryGroup last = merged.get(merged.size() - 1);
      group.files(0).forEach(listed -> last.add(0, listed));
      group.files(1).forEach(listed -> last.add(1, listed));
    }
    return merged;
  }
}
