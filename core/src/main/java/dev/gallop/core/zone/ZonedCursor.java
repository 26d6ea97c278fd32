package dev.gallop.core.zone;

import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A cursor whose zones can be looked into before it starts, so that it then reads only some. */
public interface ZonedCursor extends Cursor {
  /** Shows zones without decoding their keys. */
  interface Skimmer {
    /** Shows the rows of a zone that pass the filters, in stored order, in the range or not. */
    void skim(int zone, BiConsumer<Columns, Selection> reader);

    /** Every value that a column can have in a zone, where that is known. Zones may share it. */
    @Nullable Vector possibleValues(int zone, int column);
  }

  Zones zones();

  Skimmer skimmer();

  /** Before the first batch, leaves out the zones whose ids fail a test. */
  void keepOnly(IntPredicate ids);
}
