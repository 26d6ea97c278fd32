package dev.gallop.asof;

import dev.gallop.asof.logical.AdoptAsOf;
import dev.gallop.asof.logical.FindAsOf;
import dev.gallop.asof.logical.OptimizeAsOf;
import dev.gallop.asof.plan.AsOfStrategy;
import dev.gallop.asof.syntax.ResolveAsOf;
import dev.gallop.asof.syntax.SessionParser;
import org.apache.spark.sql.SparkSessionExtensions;

/** What this package adds to a session. */
public final class AsOfExtensions {
  private AsOfExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectParser(SessionParser::new);
    extensions.injectResolutionRule(ResolveAsOf::new);
    extensions.injectPlanNormalizationRule(AdoptAsOf::new);
    extensions.injectOptimizerRule(FindAsOf::new);
    extensions.injectOptimizerRule(session -> new OptimizeAsOf());
    extensions.injectPlannerStrategy(AsOfStrategy::new);
  }
}
