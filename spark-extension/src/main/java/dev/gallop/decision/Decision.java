package dev.gallop.decision;

import java.io.Serializable;
import java.util.Locale;

/**
 * What Gallop did with one join. EXPLAIN, the log and the tests all read this record.
 *
 * @param id the same however often adaptive execution plans the join again
 * @param join the join's type and the columns that its condition names
 */
public record Decision(long id, String join, Outcome outcome) implements Serializable {
  /** A strategy, or the reason for none. */
  public sealed interface Outcome extends Serializable {}

  /**
   * Both sides are merged where they lie.
   *
   * @param key the left side's leading key
   * @param overlap how many zones of a side are open at a time, for the side where it is more
   */
  public record InPlace(String key, int tasks, int zones, double overlap) implements Outcome {
    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "merged in place by %s, with no shuffle and no full sort (tasks: %d, zones: %d, overlap: %.1f)",
          key,
          tasks,
          zones,
          overlap);
    }
  }

  /**
   * Spark runs the join.
   *
   * @param advice what the user could change, or empty
   */
  public record Declined(String reason, String advice) implements Outcome {
    @Override
    public String toString() {
      return "left to Spark: " + reason + (advice.isEmpty() ? "" : ". " + advice);
    }
  }

  @Override
  public String toString() {
    return "Join " + id + " (" + join + "): " + outcome;
  }
}
