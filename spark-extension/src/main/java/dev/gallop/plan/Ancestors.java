package dev.gallop.plan;

import dev.gallop.datasource.sql.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * What stands above a join, which neither a strategy nor, once it is optimized away, a rule can
 * see.
 */
public final class Ancestors {
  private static final TreeNodeTag<Boolean> INPUT_FILE = new TreeNodeTag<>("gallop.belowInputFile");
  private static final TreeNodeTag<Boolean> ARRANGED = new TreeNodeTag<>("gallop.belowArrangement");

  private Ancestors() {}

  /** Takes a whole plan. */
  static void markJoins(LogicalPlan root) {
    mark(root, false, false);
  }

  /**
   * Above one of Spark's broadcast joins, {@code input_file_name()} and its kin name the file being
   * streamed, and Gallop's scans have no such thing.
   */
  public static void checkInputFile(LogicalPlan join) throws CannotTake {
    if (join.getTagValue(INPUT_FILE).isDefined()) {
      throw new CannotTake("the query asks which file a row came from");
    }
  }

  /**
   * Whether the query sorts or repartitions a join's rows. Spark drops that step if the join does
   * it.
   */
  static boolean arrangeRows(SparkPlan join) {
    LogicalPlan logical = Scala.orNull(join.logicalLink());
    return logical == null || logical.getTagValue(ARRANGED).isDefined();
  }

  private static void mark(LogicalPlan plan, boolean readsFile, boolean arranged) {
    if (plan.children().isEmpty()) {
      return;
    }
    boolean reads =
        readsFile
            || Scala.<Expression>list(plan.expressions()).stream()
                .anyMatch(Ancestors::readsInputFile);
    boolean arranges =
        arranged
            || (plan instanceof Sort sort && sort.global())
            || plan instanceof RepartitionOperation
            || plan instanceof RebalancePartitions;
    if (reads && plan.children().size() == 2) {
      plan.setTagValue(INPUT_FILE, true);
    }
    if (arranges) {
      plan.setTagValue(ARRANGED, true);
    }
    // Above an aggregate, rows are where its own requirement put them, and that is in the plan.
    boolean passesOn = arranges && !(plan instanceof Aggregate);
    Scala.<LogicalPlan>list(plan.children()).forEach(child -> mark(child, reads, passesOn));
  }

  private static boolean readsInputFile(Expression expression) {
    return !expression.deterministic()
        && Scala.find(expression, Expression.class).stream()
            .anyMatch(
                part ->
                    part instanceof InputFileName
                        || part instanceof InputFileBlockStart
                        || part instanceof InputFileBlockLength);
  }
}
