package dev.gallop.range;

import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Which of a join's inputs an expression reads. */
enum Origin {
  NEITHER,
  LEFT,
  RIGHT,
  BOTH;

  static Origin of(Expression expression, AttributeSet leftColumns) {
    AttributeSet read = expression.references();
    if (read.isEmpty()) {
      return NEITHER;
    }
    return read.subsetOf(leftColumns) ? LEFT : read.intersect(leftColumns).isEmpty() ? RIGHT : BOTH;
  }

  boolean isOneSide() {
    return this == LEFT || this == RIGHT;
  }

  /** Of one side, the other. */
  Origin other() {
    return this == LEFT ? RIGHT : LEFT;
  }

  /** Of one side, its position among a join's children. */
  int index() {
    return this == LEFT ? 0 : 1;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean opposes(Origin other) {
    return isOneSide() && other.isOneSide() && this != other;
  }
}
