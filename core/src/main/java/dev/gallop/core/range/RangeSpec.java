package dev.gallop.core.range;

import dev.gallop.core.join.JoinKind;
import dev.gallop.core.key.KeyPart;
import java.io.Serializable;
import java.util.List;

/**
 * A join of probes, which are the left side, with a build side.
 *
 * @param keys the columns that must be equal
 * @param inequalities one or two
 */
public record RangeSpec(
    JoinKind kind, Method method, List<KeyPart.Kind> keys, List<Inequality> inequalities)
    implements Serializable {
  /** How the second inequality is searched. Either is right for any two. */
  public enum Method {
    /** Each probe on its own, which suits intervals. */
    INDEX,
    /** Probes in the order of their second term, over a bit array. */
    IEJOIN
  }
}
