package dev.gallop.datasource.page;

import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;

/** Dictionary ids. They stay ids for as long as the output holds nothing else. */
final class DictionaryDecoder implements ValueDecoder {
  private final HybridDecoder ids;
  private final Vector dictionary;

  DictionaryDecoder(PageBytes bytes, Vector dictionary) {
    // A page of nulls may lack even the bit width.
    this.ids = new HybridDecoder(bytes, bytes.remaining() == 0 ? 0 : bytes.readByte());
    this.dictionary = dictionary;
  }

  @Override
  public void read(int count, Vector out) {
    if (dictionary.size() == 0) {
      throw new MalformedPageException("a page refers to an empty dictionary");
    }
    if (!out.canHoldIds(dictionary)) {
      Vector encoded = out.layout().newVector();
      read(count, encoded);
      out.append(encoded, Selection.range(0, count));
      return;
    }
    int at = out.size();
    int[] target = out.extendIds(dictionary, count);
    ids.read(target, at, count);
    if (anyOutside(target, at, at + count, dictionary.size() - 1)) {
      throw new MalformedPageException("an id is past the dictionary's " + dictionary.size());
    }
  }

  @Override
  public void skip(int count) {
    ids.skip(count);
  }

  private static boolean anyOutside(int[] values, int from, int to, int max) {
    int signs = 0;
    for (int i = from; i < to; i++) {
      signs |= values[i] | (max - values[i]);
    }
    return signs < 0;
  }
}
