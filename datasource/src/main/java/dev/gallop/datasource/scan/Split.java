package dev.gallop.datasource.scan;

import dev.gallop.datasource.file.ParquetTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** The row groups of a file whose middle lies in a range of its bytes. */
public record Split(ParquetTable.ListedFile listed, long from, long to) implements Serializable {
  /** What one task reads. */
  public record Task(List<Split> splits) implements Serializable {}

  /** All of some files. */
  public static Task whole(List<ParquetTable.ListedFile> files) {
    return new Task(
        files.stream().map(listed -> new Split(listed, 0, listed.file().length())).toList());
  }

  /** Deals files to tasks by the settings that Spark's own scan follows. */
  public static List<Task> divide(SparkSession session, List<ParquetTable.ListedFile> files) {
    SQLConf conf = session.sessionState().conf();
    long openCost = conf.filesOpenCostInBytes();
    long total = files.stream().mapToLong(listed -> listed.file().length() + openCost).sum();
    long perCore = total / session.sparkContext().defaultParallelism();
    long limit = Math.max(1, Math.min(conf.filesMaxPartitionBytes(), Math.max(openCost, perCore)));
    List<Task> tasks = new ArrayList<>();
    List<Split> splits = new ArrayList<>();
    long bytes = 0;
    for (ParquetTable.ListedFile listed : files) {
      long length = listed.file().length();
      for (long from = 0; from < length; from += limit) {
        long size = Math.min(limit, length - from);
        if (!splits.isEmpty() && bytes + size / 2 > limit) {
          tasks.add(new Task(List.copyOf(splits)));
          splits.clear();
          bytes = 0;
        }
        splits.add(new Split(listed, from, from + size));
        bytes += size + openCost;
      }
    }
    if (!splits.isEmpty()) {
      tasks.add(new Task(List.copyOf(splits)));
    }
    return tasks;
  }

  boolean holds(BlockMetaData rowGroup) {
    if (rowGroup.getRowCount() == 0) {
      return false;
    }
    long start = rowGroup.getColumns().isEmpty() ? 0 : rowGroup.getStartingPos();
    // A damaged footer must not put a row group beyond every split.
    long middle =
        Math.max(0, Math.min(listed.file().length() - 1, start + rowGroup.getCompressedSize() / 2));
    return from <= middle && middle < to;
  }
}
