package dev.gallop.datasource.page;

import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Vector;
import java.io.IOException;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Decodes and converts the values of a column chunk's pages, with its dictionary if it has one. */
final class ChunkValues {
  private final PrimitiveType type;
  private final Conversion conversion;
  private final PageReader pages;
  private final Vector stored;
  private @Nullable DictionaryDecoder dictionary;

  ChunkValues(PrimitiveType type, Conversion conversion, PageReader pages) {
    this.type = type;
    this.conversion = conversion;
    this.pages = pages;
    this.stored = ValueDecoders.storedLayout(type).newVector();
  }

  long heldBytes() {
    return pages.heldBytes()
        + stored.byteSize()
        + (dictionary == null ? 0 : dictionary.heldBytes());
  }

  /** Reads a page, and the dictionary if this is the first page to need it. */
  PageReader.Page pageAt(long position, Layout layout) throws IOException {
    PageReader.Page page = pages.readPageAt(position);
    if (usesIds(page) && dictionary == null) {
      // The dictionary is read into the buffer that holds the page.
      page = page.copy();
      dictionary = new DictionaryDecoder(readDictionary(layout));
    }
    return page;
  }

  /** Takes a page whose levels have been taken. */
  ValueDecoder open(PageReader.Page page) {
    return usesIds(page) && dictionary != null
        ? dictionary.open(page.bytes())
        : ValueDecoders.open(type, encodingOf(page), page.bytes(), page.entries());
  }

  @SuppressWarnings("ReferenceEquality")
  void decode(ValueDecoder decoder, int count, Vector out) {
    if (conversion == Conversion.NONE || decoder instanceof DictionaryDecoder) {
      decoder.read(count, out);
    } else {
      stored.clear();
      decoder.read(count, stored);
      conversion.convert(stored, out);
    }
  }

  private Vector readDictionary(Layout layout) throws IOException {
    PageReader.Page page = pages.readDictionary();
    Vector entries = layout.newVector();
    decode(new PlainDecoder(page.bytes(), type), page.entries(), entries);
    return entries;
  }

  private static boolean usesIds(PageReader.Page page) {
    return encodingOf(page) == Encoding.RLE_DICTIONARY
        || encodingOf(page) == Encoding.PLAIN_DICTIONARY;
  }

  private static Encoding encodingOf(PageReader.Page page) {
    PageHeader header = page.header();
    return header.type == PageType.DATA_PAGE
        ? header.data_page_header.encoding
        : header.data_page_header_v2.encoding;
  }
}
