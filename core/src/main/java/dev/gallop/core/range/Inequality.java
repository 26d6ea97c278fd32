package dev.gallop.core.range;

import dev.gallop.core.key.KeyPart;
import java.io.Serializable;

/**
 * A limit that a probe sets on a term of the build side: the probe's own term plus an offset, both
 * ends included. Terms count as their ordinals, so a strict inequality has an offset of one.
 */
public record Inequality(Direction direction, long offset, Term probe, Term build)
    implements Serializable {
  /** Where the build side's term must lie, seen from the limit. */
  public enum Direction {
    AT_MOST,
    AT_LEAST
  }

  /**
   * One side's term.
   *
   * @param open whether a null is an open end, which satisfies the inequality. Any other null
   *     satisfies it only against an open end
   */
  public record Term(KeyPart.Kind kind, boolean open) implements Serializable {}

  /** A form that loses no pair when different strings may have the same rank. */
  Inequality forCoarseRanks() {
    return build.kind() == KeyPart.Kind.BYTES ? new Inequality(direction, 0, probe, build) : this;
  }
}
