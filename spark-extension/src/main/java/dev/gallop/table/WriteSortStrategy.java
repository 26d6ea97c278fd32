package dev.gallop.table;

import dev.gallop.GallopSettings;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkVersion;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.datasource.write.TableWrite;
import dev.gallop.exec.GallopSortExec;
import dev.gallop.exec.InputOrder;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.Some;
import scala.collection.immutable.Seq;

/** Plans the sort before a write to a gallop table as Gallop's sort, which is most of its cost. */
final class WriteSortStrategy extends SparkStrategy {
  /** Adaptive execution plans the sort again without the write above it, but keeps its tags. */
  private static final TreeNodeTag<Boolean> FOR_WRITE = new TreeNodeTag<>("gallop.sortForWrite");

  private final SparkSession session;

  WriteSortStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (plan instanceof V2WriteCommand command
        && Nodes.has(
            plan,
            argument -> argument instanceof Some<?> some && some.value() instanceof TableWrite)
        && command.query() instanceof Sort sort
        && !sort.global()) {
      sort.setTagValue(FOR_WRITE, true);
    }
    if (!(plan instanceof Sort sort)
        || sort.getTagValue(FOR_WRITE).isEmpty()
        || GallopSettings.mode(session.sessionState().conf()) == GallopSettings.Mode.OFF
        || !sort.order().forall(WriteSortStrategy::canSortBy)) {
      return Scala.seq(List.of());
    }
    List<Expression> keys =
        Scala.<SortOrder>list(sort.order()).stream()
            .map(order -> SparkVersion.withoutCollation(order.child()))
            .toList();
    InputOrder order =
        new InputOrder(
            keys,
            Collections.nCopies(keys.size(), KeyEncoder.NullAs.FIRST_NULL),
            Collections.nCopies(keys.size(), true));
    return Scala.seq(List.of(GallopSortExec.of(order, planLater(sort.child()))));
  }

  private static boolean canSortBy(SortOrder order) {
    return order.isAscending()
        && order.nullOrdering() instanceof NullsFirst$
        && ValueType.of(order.dataType()) != ValueType.OPAQUE;
  }
}
