package dev.gallop.asof.logical;

import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.IndexedSeq;

/** Takes a new child in the collection type of Scala 2.13. */
public abstract class ExpressionNode extends Expression {
  abstract Expression withChild(Expression child);

  @Override
  public final Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return withChild(children.head());
  }
}
