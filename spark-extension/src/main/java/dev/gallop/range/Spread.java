package dev.gallop.range;

/** How the rows of a range join reach its tasks, and what each task then does. */
public enum Spread {
  /** Both sides are read in order, through a sliding window. */
  WINDOW,
  /** Each task reads the zones that can match each other, and indexes one side's. */
  IN_PLACE,
  BROADCAST,
  /** By the equality keys. */
  HASH,
  /** See {@link dev.gallop.core.range.Slabs}. */
  RANGES
}
