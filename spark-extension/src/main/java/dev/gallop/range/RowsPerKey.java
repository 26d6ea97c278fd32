package dev.gallop.range;

import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Estimates how many rows share an equality key, from the first rows of the table that has it. */
final class RowsPerKey {
  private static final int SAMPLE_ROWS = 16 << 10;

  private RowsPerKey() {}

  /** NaN where the keys cannot be read cheaply and with no side effect. */
  static double estimate(LogicalPlan plan, List<Expression> keys, SparkSession session) {
    if (plan instanceof Project project) {
      List<NamedExpression> columns = Scala.list(project.projectList());
      return estimate(
          project.child(),
          keys.stream().map(key -> Expressions.substitute(key, columns)).toList(),
          session);
    }
    AttributeSet read = AttributeSet$.MODULE$.apply(Scala.seq(keys));
    for (LogicalPlan child : Scala.<LogicalPlan>list(plan.children())) {
      if (read.subsetOf(child.outputSet()) && !(plan instanceof Aggregate)) {
        return estimate(child, keys, session);
      }
    }
    boolean isCheap =
        plan instanceof LocalRelation
            || plan instanceof Range
            || plan instanceof InMemoryRelation
            || (plan instanceof LogicalRelation table
                && table.relation() instanceof HadoopFsRelation);
    return isCheap
            && keys.stream()
                .noneMatch(
                    key ->
                        Expressions.hasSubquery(key)
                            || !Scala.find(key, UserDefinedExpression.class).isEmpty())
        ? sample(plan, keys, session)
        : Double.NaN;
  }

  private static double sample(LogicalPlan table, List<Expression> keys, SparkSession session) {
    NamedExpression hash = Expressions.named(new XxHash64(Scala.seq(keys)), 0);
    LogicalPlan hashes = new Project(Scala.seq(List.of(hash)), table);
    InternalRow[] rows;
    try {
      rows =
          session
              .sessionState()
              .executePlan(hashes, CommandExecutionMode.SKIP())
              .executedPlan()
              .executeTake(SAMPLE_ROWS);
    } catch (Exception e) {
      // The query itself may filter out the row or the file that failed.
      return Double.NaN;
    }
    Map<Long, double[]> counts = new HashMap<>();
    for (int row = 0; row < rows.length; row++) {
      counts.computeIfAbsent(rows[row].getLong(0), key -> new double[2])[2 * row / rows.length]++;
    }
    double together = 0;
    double apart = 0;
    for (double[] halves : counts.values()) {
      together += Math.pow(halves[0] + halves[1], 2) / rows.length;
      apart += halves[0] * halves[1] / Math.pow(rows.length / 2.0, 2);
    }
    // A key that both halves have is spread over the table, and not stored in one stretch.
    return rows.length < SAMPLE_ROWS
        ? together
        : Math.max(together, apart * Side.estimatedRows(table));
  }
}
