package dev.gallop.exec;

import dev.gallop.datasource.sql.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution$;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;

/** Makes Spark's distributions, whose parameters changed in 4.3. */
public final class Distributions {
  private Distributions() {}

  /** Equal keys in one partition. */
  public static Distribution clustered(List<Expression> keys) {
    return new ClusteredDistribution(
        Scala.seq(keys), ClusteredDistribution$.MODULE$.apply$default$2(), Scala.option(null));
  }
}
