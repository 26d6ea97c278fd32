package dev.gallop.core.asof;

/** Where a left row looks for its match. */
public enum Direction {
  BACKWARD,
  FORWARD,
  /** Both ways. Of two rows that are equally far, the earlier wins. */
  NEAREST;

  public boolean looksBack() {
    return this != FORWARD;
  }

  public boolean looksAhead() {
    return this != BACKWARD;
  }
}
