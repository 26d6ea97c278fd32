package dev.gallop.asof.logical;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.IndexedSeq;

/** Takes new children in the collection type of Scala 2.12. */
public abstract class LogicalNode extends LogicalPlan {
  abstract LogicalPlan withSides(LogicalPlan left, LogicalPlan right);

  @Override
  public final LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return withSides(children.head(), children.last());
  }
}
