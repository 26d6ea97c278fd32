package dev.gallop.plan;

import dev.gallop.datasource.sql.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Finds the joins below {@code input_file_name()} and its kin. Above one of Spark's broadcast joins
 * they name the file being streamed, and a merge of many files has no such thing.
 */
public final class InputFileReaders {
  private static final TreeNodeTag<Boolean> BELOW = new TreeNodeTag<>("gallop.belowInputFile");

  private InputFileReaders() {}

  /** Takes a whole plan, since a strategy cannot see what is above a join. */
  public static void markJoins(LogicalPlan root) {
    mark(root, false);
  }

  public static void check(Join join) throws CannotTake {
    if (join.getTagValue(BELOW).isDefined()) {
      throw new CannotTake("the query asks which file a row came from");
    }
  }

  private static void mark(LogicalPlan plan, boolean below) {
    if (!plan.containsPattern(TreePattern.JOIN())) {
      return;
    }
    boolean reads =
        below
            || Scala.<Expression>list(plan.expressions()).stream()
                .anyMatch(InputFileReaders::reads);
    if (reads && plan instanceof Join) {
      plan.setTagValue(BELOW, true);
    }
    Scala.<LogicalPlan>list(plan.children()).forEach(child -> mark(child, reads));
  }

  private static boolean reads(Expression expression) {
    return !expression.deterministic()
        && Scala.find(expression, Expression.class).stream()
            .anyMatch(
                part ->
                    part instanceof InputFileName
                        || part instanceof InputFileBlockStart
                        || part instanceof InputFileBlockLength);
  }
}
