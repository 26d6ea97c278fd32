package dev.gallop.plan;

import dev.gallop.datasource.sql.Scala;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
  private static final TreeNodeTag<Boolean> PLACED = new TreeNodeTag<>("gallop.belowRepartition");
  private static final TreeNodeTag<Boolean> SORTED = new TreeNodeTag<>("gallop.belowSort");

  private Ancestors() {}

  /** Takes a whole plan. */
  static void markJoins(LogicalPlan root) {
    mark(root, Set.of());
  }

  /**
   * Above one of Spark's broadcast joins, {@code input_file_name()} and its kin name the file being
   * streamed, and Gallop's scans have no such thing.
   */
  public static void checkInputFile(LogicalPlan join) throws CannotTake {
    if (askForInputFile(join)) {
      throw new CannotTake("the query asks which file a row came from");
    }
  }

  /**
   * Whether the query says where a join's rows go. Spark drops that step if the join has done it.
   */
  static boolean placeRows(SparkPlan join) {
    return has(join, PLACED);
  }

  /** The same for their order within a partition. */
  static boolean sortRows(SparkPlan join) {
    return has(join, SORTED);
  }

  static boolean askForInputFile(LogicalPlan join) {
    return join.getTagValue(INPUT_FILE).isDefined();
  }

  private static boolean has(SparkPlan join, TreeNodeTag<Boolean> tag) {
    LogicalPlan logical = Scala.orNull(join.logicalLink());
    return logical == null || logical.getTagValue(tag).isDefined();
  }

  private static void mark(LogicalPlan plan, Set<TreeNodeTag<Boolean>> above) {
    if (plan.children().isEmpty()) {
      return;
    }
    Set<TreeNodeTag<Boolean>> tags = new HashSet<>(above);
    if (Scala.<Expression>list(plan.expressions()).stream().anyMatch(Ancestors::readsInputFile)) {
      tags.add(INPUT_FILE);
    }
    if (plan instanceof Sort sort) {
      tags.addAll(sort.global() ? List.of(SORTED, PLACED) : List.of(SORTED));
    } else if (plan instanceof RepartitionOperation || plan instanceof RebalancePartitions) {
      tags.add(PLACED);
    } else if (plan instanceof Aggregate) {
      // What an aggregate relies on is in the physical plan, and it is all that is left of the
      // input.
      tags.removeAll(List.of(SORTED, PLACED));
    }
    tags.forEach(tag -> plan.setTagValue(tag, true));
    Scala.<LogicalPlan>list(plan.children()).forEach(child -> mark(child, tags));
  }

  private static boolean readsInputFile(Expression expression) {
    return !expression.deterministic()
        && Scala.find(expression, Expression.class).stream()
            .anyMatch(part ->
                part instanceof InputFileName
                    || part instanceof InputFileBlockStart
                    || part instanceof InputFileBlockLength);
  }
}
