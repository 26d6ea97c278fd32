package dev.gallop.exec;

import dev.gallop.datasource.sql.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * What Scala's compiler writes for a plan node. A subclass must be public, and have one public
 * constructor that takes its {@link #arguments} in order, because Spark copies nodes by reflection.
 */
public abstract class GallopExec extends PlanNode {
  private static final long serialVersionUID = 1L;

  private scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;

  /** Spark sees only the expressions that are held directly, or in a Scala Seq or Option. */
  protected abstract List<@Nullable Object> arguments();

  /** The node's line in EXPLAIN, after its name. */
  protected abstract String describe();

  protected abstract Map<String, SQLMetric> createMetrics();

  @Override
  public final synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics = Scala.map(createMetrics());
    }
    return metrics;
  }

  @Override
  public final Iterator<Object> stringArgs() {
    return Scala.iterator(
        List.<Object>of(Utils.redact(conf().stringRedactionPattern(), describe())).iterator());
  }

  @Override
  public final int productArity() {
    return arguments().size();
  }

  @Override
  public final @Nullable Object productElement(int index) {
    return arguments().get(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  // Spark's own hash code is over the same arguments.
  @Override
  @SuppressWarnings("EqualsHashCode")
  public final boolean equals(@Nullable Object other) {
    return other instanceof GallopExec node
        && canEqual(node)
        && arguments().equals(node.arguments());
  }

  /** Lists expressions, cut short as Spark cuts its own lists. */
  protected final String listed(scala.collection.Seq<?> items) {
    int limit = conf().maxToStringFields();
    String shown = items.iterator().take(limit).mkString(", ");
    return "["
        + shown
        + (items.size() > limit ? ", ... " + (items.size() - limit) + " more" : "")
        + "]";
  }
}
