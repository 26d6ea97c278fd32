package dev.gallop.core.join;

import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Selection;

/** What a pair of rows must satisfy beyond its keys. */
public interface JoinCondition {
  /** Reads the columns that the condition names, for the rows that it is about to see. */
  void bind(Columns left, Selection leftRows, Columns right, Selection rightRows);

  /** Tests a pair, given by its positions in the two bound selections. */
  boolean test(int leftPosition, int rightPosition);
}
