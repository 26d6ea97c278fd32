package dev.gallop.ui;

import dev.gallop.datasource.sql.Scala;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.ui.SparkUI;
import scala.Tuple3;
import scala.runtime.BoxedUnit;

/** What this package adds to a session. */
public final class UiExtensions {
  private UiExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    SparkContext active = Scala.orNull(SparkContext$.MODULE$.getActive());
    if (active != null) {
      attach(active);
    }
    // A builder's withExtensions comes here before there is a context.
    extensions.injectCheckRule(
        session -> {
          attach(session.sparkContext());
          return plan -> BoxedUnit.UNIT;
        });
    extensions.injectTableFunction(
        new Tuple3<>(
            FunctionIdentifier.apply(JoinsFunction.NAME),
            new ExpressionInfo(JoinsFunction.class.getName(), JoinsFunction.NAME),
            arguments -> JoinsFunction.call(Scala.list(arguments))));
  }

  private static synchronized void attach(SparkContext context) {
    Failsafe.run(
        "attach its tab",
        () -> {
          if (QueryTracker.of(context) == null) {
            QueryTracker tracker = QueryTracker.start(context);
            SparkUI ui = Scala.orNull(context.ui());
            if (ui != null) {
              GallopTab.attach(ui, tracker::queries);
            }
          }
        });
  }
}
