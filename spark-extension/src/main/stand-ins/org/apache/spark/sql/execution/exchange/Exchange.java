package org.apache.spark.sql.execution.exchange;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * What javac sees in place of Spark's class, which it cannot extend: Scala's compiler left raw
 * return types in it. No class file is made of this one. Call only the abstract methods through
 * this type, since the others have other descriptors in Spark.
 */
public abstract class Exchange extends SparkPlan {
  private static final long serialVersionUID = 1L;

  public abstract TreeNode<?> child();

  public abstract TreeNode<?> withNewChildInternal(TreeNode<?> child);

  @Override
  public final native Seq<Attribute> output();

  @Override
  public final native Seq<SparkPlan> children();

  // One of these is the method of Scala 2.12, and the other that of 2.13.

  @SuppressWarnings("MissingOverride")
  public final native SparkPlan withNewChildrenInternal(
      scala.collection.IndexedSeq<SparkPlan> children);

  @SuppressWarnings("MissingOverride")
  public final native SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children);
}
