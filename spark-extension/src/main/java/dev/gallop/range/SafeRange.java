package dev.gallop.range;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/**
 * The values of an integer, date or timestamp for which a condition's arithmetic cannot overflow.
 * For a row outside them, Spark's own predicate decides every pair.
 */
record SafeRange(Expression term, long min, long max) implements Serializable {
  /** The greatest value that a type stores. */
  static long maxOf(DataType type) {
    return Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * type.defaultSize());
  }
}
