package dev.gallop.core.asof;

import dev.gallop.core.key.Key;
import dev.gallop.core.key.Keys;
import java.io.Serializable;

/**
 * Which right rows a left row is paired with. Of rows with the same time, looking back finds the
 * last that the cursor gives, and looking ahead the first.
 *
 * @param allowsEqual whether a row with the left row's own time counts
 * @param keepsUnmatched whether a left row with no match is output
 * @param allTies whether every row with the best time is output. Not for {@link Direction#NEAREST}
 */
public record AsOfRules(
    Direction direction, boolean allowsEqual, boolean keepsUnmatched, boolean allTies)
    implements Serializable {
  public AsOfRules {
    assert !allTies || direction != Direction.NEAREST;
  }

  /** Whether a right row with a left row's own time lies behind it, rather than ahead. */
  boolean passesEqual() {
    return direction == Direction.FORWARD ? !allowsEqual : allowsEqual;
  }

  /** Whether such a row lies ahead, but must be looked past. */
  boolean skipsEqual() {
    return direction == Direction.NEAREST && !allowsEqual;
  }

  /** The first row of a sorted range that lies ahead of a left row, or {@code to}. */
  int firstAhead(Keys right, int from, int to, Key left) {
    return passesEqual() ? right.upperBound(from, to, left) : right.lowerBound(from, to, left);
  }

  /** The end of the rows of a sorted range that have a right row ahead of them. */
  int endBefore(Keys left, int from, int to, Key right) {
    return passesEqual() ? left.lowerBound(from, to, right) : left.upperBound(from, to, right);
  }
}
