package dev.gallop.datasource.page;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.hadoop.metadata.IndexReference;
import org.jspecify.annotations.Nullable;

/** Reads a column chunk's page indexes. */
public final class PageIndexes {
  private PageIndexes() {}

  /** Where the pages are. Null if the chunk has no index, or one that cannot be right. */
  public static @Nullable OffsetIndex offsets(FileInput input, ColumnChunkMetaData chunk)
      throws IOException {
    IndexReference reference = chunk.getOffsetIndexReference();
    if (reference == null) {
      return null;
    }
    OffsetIndex index = Util.readOffsetIndex(open(input, reference));
    List<PageLocation> pages = index.page_locations;
    boolean valid = !pages.isEmpty() && pages.get(0).first_row_index == 0;
    for (int page = 1; valid && page < pages.size(); page++) {
      long firstRow = pages.get(page).first_row_index;
      valid = firstRow > pages.get(page - 1).first_row_index && firstRow < chunk.getValueCount();
    }
    return valid ? index : null;
  }

  /** The bounds of the pages. Null if the chunk has none. */
  public static @Nullable ColumnIndex bounds(FileInput input, ColumnChunkMetaData chunk)
      throws IOException {
    IndexReference reference = chunk.getColumnIndexReference();
    return reference == null ? null : Util.readColumnIndex(open(input, reference));
  }

  private static InputStream open(FileInput input, IndexReference reference) throws IOException {
    return new ByteArrayInputStream(input.read(reference.getOffset(), reference.getLength()));
  }
}
