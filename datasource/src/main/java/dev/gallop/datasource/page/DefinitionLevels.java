package dev.gallop.datasource.page;

import dev.gallop.core.vector.IntVector;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Which rows of a flat column's current page are null. */
final class DefinitionLevels {
  private final boolean optional;
  private final IntVector levels = new IntVector();
  private @Nullable HybridDecoder runs;
  private boolean[] gaps = new boolean[0];

  DefinitionLevels(boolean optional) {
    this.optional = optional;
  }

  /** Takes the levels from the start of a page's bytes. */
  void open(PageReader.Page page) {
    PageBytes bytes = page.bytes();
    if (page.header().type == PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 header = page.header().data_page_header_v2;
      bytes.take(header.repetition_levels_byte_length);
      PageBytes encoded = bytes.takeSlice(header.definition_levels_byte_length);
      runs = optional ? new HybridDecoder(encoded, 1) : null;
    } else if (optional) {
      Encoding encoding = page.header().data_page_header.definition_level_encoding;
      if (encoding != Encoding.RLE) {
        throw new MalformedPageException("definition levels have the encoding " + encoding);
      }
      runs = new HybridDecoder(bytes.takeSlice(bytes.readInt()), 1);
    }
  }

  /** Reads the next rows, and returns how many have a value. If not all, see {@link #gaps}. */
  int read(int count) {
    if (runs == null || runs.skipIfAll(1, count)) {
      return count;
    }
    int[] defined = levels.resize(count);
    runs.read(defined, 0, count);
    if (gaps.length < count) {
      gaps = new boolean[count];
    }
    int values = 0;
    for (int i = 0; i < count; i++) {
      gaps[i] = (defined[i] & 1) == 0;
      values += defined[i] & 1;
    }
    return values;
  }

  boolean[] gaps() {
    return gaps;
  }
}
