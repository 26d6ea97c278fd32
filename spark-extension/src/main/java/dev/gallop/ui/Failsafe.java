package dev.gallop.ui;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a fault of the UI from reaching queries. */
final class Failsafe {
  private static final Logger LOG = LoggerFactory.getLogger(Failsafe.class);

  private Failsafe() {}

  /** Errors are caught too: one that escapes a listener stops the whole Spark context. */
  static void run(String action, Runnable body) {
    try {
      body.run();
    } catch (Exception | LinkageError | StackOverflowError | AssertionError e) {
      LOG.warn("Gallop could not {}. Queries are not affected", action, e);
    }
  }
}
