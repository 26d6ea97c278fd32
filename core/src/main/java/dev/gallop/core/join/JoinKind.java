package dev.gallop.core.join;

/** Join types. A right join is a left join with its sides swapped. */
public enum JoinKind {
  INNER,
  LEFT,
  FULL,
  SEMI,
  ANTI,
  /** Every left row once, with one more column that says whether it has a match. */
  EXISTENCE;

  public boolean keepsUnmatchedLeft() {
    return this != INNER && this != SEMI;
  }

  public boolean keepsUnmatchedRight() {
    return this == FULL;
  }

  /** Whether the output has a row for each matching pair, with the columns of both. */
  public boolean emitsPairs() {
    return this == INNER || this == LEFT || this == FULL;
  }
}
