package dev.gallop.range;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.plan.PlannedJoin;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/**
 * A full join with no equality key. A row that several tasks see cannot be called unmatched by any
 * one of them, so this is the left join and then the anti join of the right side.
 */
record PlannedFullJoin(PlannedRangeJoin pairs, PlannedRangeJoin unmatched) implements PlannedJoin {
  @Override
  public Decision.Outcome outcome() {
    Decision.Taken first = pairs.outcome();
    return new Decision.Taken(
        first.operator(),
        first.strategy() + "; a second join finds the right rows with no match",
        first.sides());
  }

  @Override
  public SparkPlan toPhysical(
      LogicalPlan join, List<Attribute> output, Decision decision, GallopSettings settings) {
    LogicalPlan left = join.children().head();
    LogicalPlan right = join.children().last();
    List<NamedExpression> padded = new ArrayList<>();
    for (Attribute column : output) {
      boolean isLeft = left.outputSet().contains(column);
      padded.add(
          isLeft
              ? Expressions.named(new Literal(null, column.dataType()), padded.size()).newInstance()
              : column);
    }
    List<Attribute> rightColumns = output.stream().filter(right.outputSet()::contains).toList();
    return new UnionExec(
        Scala.seq(
            List.of(
                pairs.toPhysical(left, right, output, decision),
                new ProjectExec(
                    Scala.seq(padded),
                    unmatched.toPhysical(
                        right, left, rightColumns, decision.with(unmatched.outcome()))))));
  }
}
