package dev.gallop.exec;

import dev.gallop.datasource.sql.Scala;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;

/** Takes new children in the collection type of Scala 2.13. */
public abstract class PlanNode extends SparkPlan {
  private static final long serialVersionUID = 1L;

  protected abstract SparkPlan withChildren(List<SparkPlan> children);

  @Override
  public final SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return withChildren(Scala.list(children));
  }
}
