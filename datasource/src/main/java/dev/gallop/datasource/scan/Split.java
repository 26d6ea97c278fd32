package dev.gallop.datasource.scan;

import dev.gallop.datasource.file.OpenFile;
import dev.gallop.datasource.file.ParquetTable.ListedFile;
import java.io.Serializable;
import java.util.List;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/**
 * The row groups of a file whose middle lies in a range of its bytes.
 *
 * @param cutsRowGroups whether it instead has as large a share of each row group's rows as of its
 *     bytes, where Gallop can seek in it. All splits of a file must agree on this
 */
public record Split(ListedFile listed, long from, long to, boolean cutsRowGroups)
    implements Serializable {
  /** What one task reads. */
  public record Task(List<Split> splits) implements Serializable {}

  /** Some rows of a row group. */
  record Share(int rowGroup, long firstRow, long endRow) {
    boolean overlaps(long first, int count) {
      return first < endRow && first + count > firstRow;
    }
  }

  public static Split whole(ListedFile listed) {
    return new Split(listed, 0, listed.file().length(), false);
  }

  public static Task whole(List<ListedFile> files) {
    return new Task(files.stream().map(Split::whole).toList());
  }

  /** Takes this split's file. The share may be empty. */
  Share shareOf(OpenFile file, int rowGroup) {
    BlockMetaData group = file.footer().rowGroups().get(rowGroup);
    boolean cuts = cutsRowGroups && file.isDecodedWhole() && file.seeksCheaply(rowGroup);
    return new Share(rowGroup, rowsBefore(from, group, cuts), rowsBefore(to, group, cuts));
  }

  /** Ascends from none to all, so that a damaged footer puts no row beyond every split. */
  private long rowsBefore(long offset, BlockMetaData group, boolean cuts) {
    long rows = group.getRowCount();
    if (rows == 0 || offset == 0 || offset >= listed.file().length()) {
      return offset == 0 ? 0 : rows;
    }
    long start = group.getColumns().isEmpty() ? 0 : group.getStartingPos();
    long size = group.getCompressedSize();
    if (!cuts || size <= 0) {
      return start + size / 2 < offset ? rows : 0;
    }
    return Math.max(0, Math.min(rows, (long) (((double) offset - start) / size * rows)));
  }
}
