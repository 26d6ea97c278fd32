package dev.gallop.asof.plan;

import dev.gallop.datasource.bounds.TableSurvey;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.plan.CannotTake;
import dev.gallop.plan.ScanInput;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A side of an as-of join that is a Parquet table. Its keys are the join's, with the time last. */
record AsOfTable(ScanInput input, List<Expression> boundKeys, TableSurvey survey) {

  static AsOfTable of(LogicalPlan plan, List<Expression> keys, String side, SparkSession session)
      throws CannotTake {
    ScanInput input = ScanInput.of(plan, side);
    List<Expression> bound = new ArrayList<>();
    for (Expression key : keys) {
      bound.add(input.bindKey(key));
    }
    return new AsOfTable(input, bound, input.survey(session, bound));
  }

  List<Expression> boundBy() {
    return boundKeys.subList(0, boundKeys.size() - 1);
  }

  /** Whether every row with no null key is in the side. */
  boolean isUnfiltered() {
    return input.partitionFilters().stream().noneMatch(Expressions::hasSubquery)
        && input.dataFilters().stream()
            .allMatch(filter ->
                filter instanceof IsNotNull test
                    && !Expressions.hasSubquery(test)
                    && boundKeys.stream()
                        .anyMatch(
                            Expressions.bind(test.child(), input.attributes())::semanticEquals));
  }
}
