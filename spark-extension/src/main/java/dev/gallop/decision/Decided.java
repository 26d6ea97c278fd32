package dev.gallop.decision;

/** A join of Gallop's. Its decision replaces one of the same id that was made before it. */
public interface Decided {
  Decision decision();
}
