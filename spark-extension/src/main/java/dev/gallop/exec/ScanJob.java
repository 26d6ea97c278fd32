package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.zone.ZonedCursor;
import dev.gallop.datasource.scan.OrderedScan;
import dev.gallop.datasource.scan.ScanCounters;
import dev.gallop.datasource.scan.ScanTask;
import dev.gallop.datasource.scan.Split;
import dev.gallop.datasource.scan.SplitScan;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.TaskContext;

/** What all tasks of a scan share. */
record ScanJob(GallopSettings settings, ScanMetrics metrics, MemoryMetrics memory)
    implements Serializable {
  ZonedRows ordered(OrderedScan scan, ScanTask zones, TaskContext task) {
    return new ZonedRows() {
      @Override
      public ZonedCursor openZoned() {
        ZonedCursor cursor = scan.open(zones, workspace(task), counters(task));
        TaskWorkspace.onCompletion(task, cursor::close);
        return cursor;
      }

      @Override
      public List<KeyPart> ranges() {
        return scan.layout().parts();
      }

      @Override
      public Cursor open(List<KeyPart> parts) {
        assert parts.equals(ranges());
        return TaskScope.own(task, scan.open(zones, workspace(task), counters(task)));
      }
    };
  }

  TaskRows stored(SplitScan scan, Split.Task splits, TaskContext task) {
    return () -> TaskScope.own(task, scan.open(splits, workspace(task), counters(task)));
  }

  /** One task's groups of partition directories. */
  record Groups(List<Split.Task> splits) implements Serializable {}

  TaskRows grouped(SplitScan scan, Groups groups, TaskContext task) {
    return new DirectoryRows(
        groups.splits.stream().map(splits -> stored(scan, splits, task)).toList());
  }

  private Workspace workspace(TaskContext task) {
    return TaskWorkspace.open(task, settings, memory);
  }

  private ScanCounters counters(TaskContext task) {
    ScanCounters counters = new ScanCounters();
    TaskWorkspace.onCompletion(task, () -> metrics.add(counters, task));
    return counters;
  }
}
