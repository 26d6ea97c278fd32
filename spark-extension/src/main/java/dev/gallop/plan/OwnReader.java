package dev.gallop.plan;

import dev.gallop.datasource.nested.NestedReader;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.exec.Inputs;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan;
import org.apache.spark.sql.types.DataType;

/** Puts Gallop's reader in the place of Spark's scan, and of the filter and projection above it. */
public final class OwnReader {
  private OwnReader() {}

  /** Whether a logical scan below an exchange gets the reader, however Spark plans it. */
  public static boolean isSureFor(ScanInput scan) {
    return decodes(Expressions.types(scan.attributes()))
        && scan.relation().buckets() == null
        && scan.partitionFilters().stream().noneMatch(Expressions::hasSubquery);
  }

  private static boolean decodes(List<DataType> types) {
    return types.stream().allMatch(NestedReader::mayRead);
  }

  /**
   * Spark's scan stays where its buckets or its order matter, or where Gallop would only call
   * Spark's reader.
   */
  static SparkPlan of(SparkPlan plan) {
    return replace(plan, false);
  }

  /** The same, where nothing can rely on the order or the partitioning that a scan reports. */
  static SparkPlan belowExchange(SparkPlan plan) {
    return replace(plan, true);
  }

  private static SparkPlan replace(SparkPlan plan, boolean isMoved) {
    SparkPlan filtered = plan instanceof ProjectExec project ? project.child() : plan;
    SparkPlan leaf = filtered instanceof FilterExec filter ? filter.child() : filtered;
    if (!leaf.children().isEmpty() || !plan.deterministic() || !decodes(Inputs.types(leaf))) {
      return plan;
    }
    boolean isFree =
        isMoved
            || (leaf.outputOrdering().isEmpty()
                && leaf.outputPartitioning() instanceof UnknownPartitioning);
    ParquetScan parquet =
        isFree && leaf instanceof BatchScanExec source && source.runtimeFilters().isEmpty()
            ? Relation.parquetOf(source.scan())
            : null;
    List<Attribute> columns = Scala.list(leaf.output());
    List<Expression> filters = new ArrayList<>();
    try {
      Relation relation;
      if (leaf instanceof FileSourceScanExec scan && !scan.bucketedScan()) {
        relation = Relation.of(scan.relation(), columns, "");
        filters.addAll(Scala.list(scan.partitionFilters()));
      } else if (parquet != null) {
        relation = Relation.of(parquet, columns, "");
      } else {
        return plan;
      }
      if (filtered instanceof FilterExec filter) {
        filters.addAll(Expressions.conjuncts(filter.condition()));
      }
      List<NamedExpression> projections =
          plan instanceof ProjectExec project
              ? Scala.list(project.projectList())
              : Scala.list(plan.output());
      SparkPlan own = ScanInput.of(relation, projections, filters, "").toExec(null);
      own.copyTagsFrom(plan);
      return own;
    } catch (CannotTake e) {
      return plan;
    }
  }
}
