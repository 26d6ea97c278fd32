package dev.gallop.asof.logical;

import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * What Scala's compiler writes for a logical join. A subclass must be public, and have one public
 * constructor that takes its {@link #arguments} in order, because Spark copies nodes by reflection.
 */
public abstract class AsOfNode extends LogicalNode implements Serializable {
  private static final long serialVersionUID = 1L;

  private final LogicalPlan left;
  private final LogicalPlan right;

  AsOfNode(LogicalPlan left, LogicalPlan right) {
    this.left = left;
    this.right = right;
  }

  abstract List<Object> arguments();

  abstract boolean keepsUnmatched();

  public final LogicalPlan left() {
    return left;
  }

  public final LogicalPlan right() {
    return right;
  }

  @Override
  public final Seq<LogicalPlan> children() {
    return Scala.seq(List.of(left, right));
  }

  @Override
  public final Seq<Attribute> output() {
    List<Attribute> output = Scala.list(left.output());
    for (Attribute column : Scala.<Attribute>list(right.output())) {
      output.add(keepsUnmatched() ? column.withNullability(true) : column);
    }
    return Scala.seq(output);
  }

  @Override
  public final Seq<scala.Enumeration.Value> nodePatterns() {
    return Scala.seq(List.of(TreePattern.JOIN()));
  }

  @Override
  public final int productArity() {
    return arguments().size();
  }

  @Override
  public final Object productElement(int index) {
    return arguments().get(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  // Spark's own hash code is over the same arguments.
  @SuppressWarnings("EqualsHashCode")
  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof AsOfNode node && canEqual(node) && arguments().equals(node.arguments());
  }
}
