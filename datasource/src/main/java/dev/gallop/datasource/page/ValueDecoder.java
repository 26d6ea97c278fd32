package dev.gallop.datasource.page;

import dev.gallop.core.vector.Vector;

/** The values of one page that are not null, in order. */
interface ValueDecoder {
  void read(int count, Vector out);

  void skip(int count);
}
