package dev.gallop.plan;

import dev.gallop.decision.Decision;

/** Ends the planning of a join that is left to Spark. */
final class CannotTake extends Exception {
  private static final long serialVersionUID = 1L;

  final Decision.Declined declined;

  CannotTake(String reason) {
    this(reason, "");
  }

  CannotTake(String reason, String advice) {
    super(reason, null, false, false);
    this.declined = new Decision.Declined(reason, advice);
  }
}
