package dev.gallop;

import dev.gallop.asof.AsOfExtensions;
import dev.gallop.compat.Hooks;
import dev.gallop.decision.ExplainHook;
import dev.gallop.plan.CombineRule;
import dev.gallop.plan.EquiJoinStrategy;
import dev.gallop.plan.JoinRule;
import dev.gallop.plan.QueryStart;
import dev.gallop.plan.TransitionRule;
import dev.gallop.range.RangeExtensions;
import dev.gallop.table.TableExtensions;
import dev.gallop.ui.UiExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;

/** All that Gallop adds to a session. */
final class Installation {
  private Installation() {}

  static void into(Hooks hooks) {
    hooks.injectPlannerStrategy(session -> new QueryStart());
    AsOfExtensions.install(hooks);
    RangeExtensions.install(hooks);
    hooks.injectPlannerStrategy(EquiJoinStrategy::new);
    TableExtensions.install(hooks);
    ExplainHook.inject(hooks);
    UiExtensions.install(hooks);
    hooks.injectQueryStagePrepRule(session -> new JoinRule());
    hooks.injectColumnar(session -> before(new JoinRule()));
    hooks.injectColumnar(session -> before(new CombineRule()));
    hooks.injectColumnar(session ->
        new ColumnarRule() {
          @Override
          public Rule<SparkPlan> postColumnarTransitions() {
            return new TransitionRule();
          }
        });
  }

  private static ColumnarRule before(Rule<SparkPlan> rule) {
    return new ColumnarRule() {
      @Override
      public Rule<SparkPlan> preColumnarTransitions() {
        return rule;
      }
    };
  }
}
