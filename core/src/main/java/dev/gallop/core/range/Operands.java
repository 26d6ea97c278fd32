package dev.gallop.core.range;

import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Vector;
import java.util.BitSet;

/**
 * What a join compares of some rows, numbered from zero.
 *
 * @param terms one for each inequality
 * @param excluded rows that match nothing
 * @param unknown rows whose terms mean nothing, so that only the join's whole condition can tell
 */
@SuppressWarnings("ArrayRecordComponent")
public record Operands(int size, Vector[] keys, Vector[] terms, BitSet excluded, BitSet unknown) {
  /** Computes one side's operands. */
  @FunctionalInterface
  public interface Reader {
    /** The result is valid until the next call. */
    Operands read(Columns columns, int from, int to);
  }
}
