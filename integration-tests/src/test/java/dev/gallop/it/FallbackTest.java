package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.compat.Hooks;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.junit.jupiter.api.Test;
import scala.collection.immutable.Seq;

/** A linkage error that no check has foreseen. */
final class FallbackTest extends SparkTest {
  @Test
  void aStrategyThatCannotLinkLeavesThePlanToSpark() {
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    new Hooks(extensions)
        .injectPlannerStrategy(session ->
            new SparkStrategy() {
              @Override
              public Seq<SparkPlan> apply(LogicalPlan plan) {
                throw new VerifyError("Bad type on operand stack");
              }
            });
    spark.experimental().extraStrategies_$eq(extensions.buildPlannerStrategies(spark));
    assertThat(oracle.run("SELECT * FROM range(2) JOIN range(1, 3) USING (id)", "auto").rows())
        .containsExactly("(1)");
  }
}
