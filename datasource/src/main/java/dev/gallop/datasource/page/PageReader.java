package dev.gallop.datasource.page;

import static dev.gallop.datasource.page.MalformedPageException.checkRange;

import dev.gallop.core.vector.LongVector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Finds, verifies and decompresses the pages of a column chunk, in any order. Without an offset
 * index it walks the page headers, and remembers what it passed.
 *
 * <p>A <i>position</i> counts rows, unless the column repeats and has no index. Then it counts
 * entries, which are values, nulls and empty lists, and a row may go on from one page to the next.
 */
final class PageReader {
  /** A page may be this large whatever the footer says of its chunk. */
  private static final int ORDINARY_PAGE_BYTES = 64 << 20;

  /** The longest array, less what a buffer has to spare. */
  private static final int MAX_PAGE_BYTES = Integer.MAX_VALUE - (16 << 20);

  /**
   * A page's header, positions and uncompressed bytes, which are valid until the next page is read.
   */
  record Page(PageHeader header, PageBytes bytes, long start, long end, int entries) {
    Page copy() {
      int size = bytes.remaining();
      byte[] own = Arrays.copyOf(bytes.array, size + PageBytes.SLACK);
      return new Page(header, new PageBytes(own, 0, size), start, end, entries);
    }
  }

  private record Located(PageHeader header, long body) {
    long end() {
      return body + header.compressed_page_size;
    }
  }

  private final FileInput input;
  private final ColumnChunkMetaData chunk;
  private final ChunkWindow window;
  private final CRC32 crc = new CRC32();
  private boolean lookedForChecksumFile;
  private byte[] uncompressed = new byte[0];

  /** The known data pages. Both have one more entry, for what follows the last of them. */
  private final LongVector offsets = new LongVector();

  private final LongVector starts = new LongVector();
  private final boolean indexed;
  private final boolean repeats;

  PageReader(FileInput input, ColumnChunkMetaData chunk, boolean repeats) throws IOException {
    this.repeats = repeats;
    this.input = input;
    this.chunk = chunk;
    this.window = new ChunkWindow(input, chunk.getStartingPos() + chunk.getTotalSize());
    OffsetIndex index = PageIndexes.offsets(input, chunk);
    this.indexed = index != null;
    if (index == null) {
      offsets.add(chunk.getStartingPos());
      starts.add(0);
    } else {
      List<PageLocation> pages = index.page_locations;
      for (PageLocation page : pages) {
        offsets.add(page.offset);
        starts.add(page.first_row_index);
      }
      PageLocation last = pages.get(pages.size() - 1);
      offsets.add(last.offset + last.compressed_page_size);
      starts.add(chunk.getValueCount());
    }
  }

  long heldBytes() {
    return window.heldBytes() + uncompressed.length + offsets.byteSize() + starts.byteSize();
  }

  /** Says that the last page is no longer needed. */
  void release() {
    uncompressed = SpareBuffer.UNCOMPRESSED.give(uncompressed);
  }

  /** The dictionary, which is the chunk's first page if there is one. */
  Page readDictionary() throws IOException {
    Located page = header(chunk.getStartingPos());
    if (page.header.type != PageType.DICTIONARY_PAGE) {
      throw new MalformedPageException("a page refers to a dictionary that is missing");
    }
    PageBytes bytes = body(page);
    int entries = page.header.dictionary_page_header.num_values;
    return new Page(
        page.header,
        bytes,
        0,
        0,
        checkRange(entries, 8L * bytes.remaining(), "a dictionary's size"));
  }

  boolean positionsAreRows() {
    return indexed || !repeats;
  }

  /**
   * The last page ends at this position, which in a repeated column may lie beyond the last row.
   */
  long end() {
    return chunk.getValueCount();
  }

  Page readPageAt(long position) throws IOException {
    Located page = null;
    while (position >= starts.get(starts.size() - 1)) {
      page = walk();
    }
    int index = starts.floor(position);
    if (page == null) {
      if (indexed) {
        // One request then brings both the header and the body.
        long size = offsets.get(index + 1) - offsets.get(index);
        window.fetch(offsets.get(index), checkRange(size, input.length(), "a page's size"));
      }
      page = dataPageFrom(offsets.get(index));
    }
    long start = starts.get(index);
    long end = starts.get(index + 1);
    int entries = checkRange(entries(page.header), chunk.getValueCount(), "a page's values");
    if (!repeats && entries != end - start) {
      throw new MalformedPageException(
          "a page has " + entries + " rows, but the offset index says " + (end - start));
    }
    input.counters().pages++;
    return new Page(page.header, body(page), start, end, entries);
  }

  private Located walk() throws IOException {
    long start = starts.get(starts.size() - 1);
    Located page = dataPageFrom(offsets.get(offsets.size() - 1));
    offsets.add(page.end());
    starts.add(
        start + checkRange(entries(page.header), chunk.getValueCount() - start, "a page's values"));
    return page;
  }

  /** The first page at or after an offset that has entries. */
  private Located dataPageFrom(long offset) throws IOException {
    Located page = header(offset);
    while (entries(page.header) == 0) {
      if (page.end() >= chunk.getStartingPos() + chunk.getTotalSize()) {
        throw new MalformedPageException("the pages end before the column's last row");
      }
      page = header(page.end());
    }
    return page;
  }

  private static int entries(PageHeader header) {
    if (header.type == PageType.DATA_PAGE) {
      return header.data_page_header.num_values;
    }
    return header.type == PageType.DATA_PAGE_V2 ? header.data_page_header_v2.num_values : 0;
  }

  private Located header(long offset) throws IOException {
    if (offset < 0 || offset >= input.length()) {
      throw new MalformedPageException("a page at " + offset + " lies outside the file");
    }
    ChunkWindow.Stream stream = window.new Stream(offset);
    PageHeader header = Thrift.read(new PageHeader(), stream, input.length() - offset);
    if (!header.isSetCrc() && !lookedForChecksumFile) {
      lookedForChecksumFile = true;
      if (input.hasChecksumFile()) {
        window.useChecksums();
        return header(offset);
      }
    }
    checkRange(header.compressed_page_size, input.length(), "a page's size");
    if (!hasDetails(header)) {
      throw new MalformedPageException("the header of a " + header.type + " lacks its details");
    }
    return new Located(header, stream.position);
  }

  private static boolean hasDetails(PageHeader header) {
    return switch (header.type) {
      case DATA_PAGE -> header.isSetData_page_header();
      case DATA_PAGE_V2 -> header.isSetData_page_header_v2();
      case DICTIONARY_PAGE -> header.isSetDictionary_page_header();
      default -> true;
    };
  }

  private PageBytes body(Located page) throws IOException {
    PageHeader header = page.header;
    PageBytes stored = window.fetch(page.body, header.compressed_page_size);
    if (header.isSetCrc()) {
      crc.reset();
      crc.update(stored.array, stored.position(), stored.remaining());
      if ((int) crc.getValue() != header.crc) {
        throw new MalformedPageException("the page at " + page.body + " fails its checksum");
      }
    }
    long limit = Math.max(ORDINARY_PAGE_BYTES, chunk.getTotalUncompressedSize());
    int size =
        checkRange(
            header.uncompressed_page_size,
            Math.min(limit, MAX_PAGE_BYTES),
            "a page's uncompressed size");
    CompressionCodecName codec = chunk.getCodec();
    int levels = 0;
    if (header.type == PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 second = header.data_page_header_v2;
      long length =
          (long) second.repetition_levels_byte_length + second.definition_levels_byte_length;
      levels = checkRange(length, size, "the length of a page's levels");
      codec = second.is_compressed ? codec : CompressionCodecName.UNCOMPRESSED;
    }
    int levelsStart = stored.take(levels);
    if (uncompressed.length < size + PageBytes.SLACK) {
      Codecs.checkCanHold(codec, stored, size - levels);
      uncompressed = SpareBuffer.UNCOMPRESSED.take(size + PageBytes.SLACK);
    }
    System.arraycopy(stored.array, levelsStart, uncompressed, 0, levels);
    Codecs.decompress(codec, stored, uncompressed, levels, size - levels);
    window.passed(page.end());
    return new PageBytes(uncompressed, 0, size);
  }
}
