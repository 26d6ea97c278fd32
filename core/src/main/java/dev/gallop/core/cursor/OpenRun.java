package dev.gallop.core.cursor;

import dev.gallop.core.key.Key;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A run and a merge's position in it. */
final class OpenRun {
  final Run run;
  private @Nullable Batch batch;

  /** The first row not yet merged. */
  int row;

  /** The end of the rows that the merge takes in its coming round. */
  int end;

  /** Whether the merge has taken rows of it, so that its payload may be in memory. */
  boolean active;

  OpenRun(Run run) {
    this.run = run;
  }

  Batch batch() {
    return Objects.requireNonNull(batch);
  }

  Key firstKey() {
    return batch().key(row);
  }

  /** Moves to the next row that is not below the floor. Closes the run if there is none. */
  boolean advance(@Nullable Key floor) {
    Key upperBound = run.upperBound();
    boolean wanted = floor == null || upperBound == null || !upperBound.isBefore(floor);
    while (wanted) {
      if (batch != null) {
        row = floor == null ? row : batch.keys().lowerBound(row, batch.to(), floor);
        if (row < batch.to()) {
          return true;
        }
      }
      if (floor != null) {
        run.seek(floor);
      }
      batch = run.next();
      if (batch == null) {
        break;
      }
      row = batch.from();
    }
    run.close();
    return false;
  }

  long footprint() {
    return active ? run.fullBytes() : run.heldBytes();
  }
}
