package dev.gallop.asof.exec;

/** How a task of an as-of join comes to have every right row that its left rows can match. */
public enum Arrangement {
  /** It reads a bucket, or a range of the right side that is wider than its own. */
  IN_PLACE,
  /** It reads its own range, and a {@link FirstStage} passes on what it needs of the others. */
  SEEDED,
  /** Both sides are shuffled by key. If one key dominates, they are then sliced after all. */
  HASHED,
  /** Both sides are shuffled by ranges of time, with a few right rows repeated. */
  SLICED,
  BROADCAST_RIGHT,
  /** Each task of the right side keeps the rows closest to a left row, and one task joins those. */
  BROADCAST_LEFT
}
