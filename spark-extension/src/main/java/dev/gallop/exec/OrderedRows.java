package dev.gallop.exec;

import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.KeyPart;
import java.util.List;

/** One task's rows in the order of some keys, to be opened at most once. */
public interface OrderedRows {
  /** Key parts that hold all its keys. A sort reads its input to find them. */
  List<KeyPart> ranges();

  /**
   * Whatever this opens is closed when the task ends. The cursor's first columns are the plan's.
   *
   * @param parts for a scan, those that it was planned with. Other inputs take any, and treat a
   *     value beyond a part's range as the range's end
   */
  Cursor open(List<KeyPart> parts);
}
