package dev.gallop.asof.plan;

import dev.gallop.GallopSettings;
import dev.gallop.asof.exec.Arrangement;
import dev.gallop.asof.logical.GallopAsOf;
import dev.gallop.core.vector.Layout;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.plan.CannotTake;
import dev.gallop.plan.JoinStrategy;
import dev.gallop.plan.PlannedJoin;
import dev.gallop.plan.Plans;
import dev.gallop.plan.Sides;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plans every {@link GallopAsOf}, in every mode, since Spark has no plan for one. */
public final class AsOfStrategy extends JoinStrategy {
  private static final Logger LOG = LoggerFactory.getLogger(AsOfStrategy.class);

  /** Broadcasting the left side pays if the right one is this many times as large. */
  private static final int THINNING_FACTOR = 8;

  public AsOfStrategy(SparkSession session) {
    super(session);
  }

  @Override
  protected boolean claims(LogicalPlan node, GallopSettings.Mode mode) {
    return node instanceof GallopAsOf;
  }

  @Override
  protected String typeOf(LogicalPlan join) {
    return ((GallopAsOf) join).rules().keepsUnmatched() ? "LeftOuter as-of" : "Inner as-of";
  }

  @Override
  protected String conditionOf(LogicalPlan logical) {
    GallopAsOf join = (GallopAsOf) logical;
    List<Expression> parts = new ArrayList<>();
    for (int key = 0; key < join.byCount(); key++) {
      Expression left = join.leftKeys().get(key);
      Expression right = join.rightKeys().get(key);
      parts.add(
          join.options().nullSafe().get(key)
              ? new EqualNullSafe(left, right)
              : new EqualTo(left, right));
    }
    parts.addAll(join.conjuncts());
    parts.addAll(Plans.conjuncts(join.tolerance()));
    Expression on = Plans.allOf(parts);
    return join.options().search()
        + " from "
        + Sides.sql(join.leftKeys().get(join.byCount()))
        + " to "
        + Sides.sql(join.rightKeys().get(join.byCount()))
        + (on == null ? "" : " on " + Sides.sql(on));
  }

  @Override
  protected PlannedJoin plan(LogicalPlan logical, GallopSettings settings) {
    GallopAsOf join = (GallopAsOf) logical;
    Tolerances conditions = new Tolerances(join);
    DataType time = join.leftKeys().get(join.byCount()).dataType();
    boolean canThin = conditions.filter() == null && ValueType.of(time).layout() != Layout.BYTES;
    GallopAsOf.Hinted hinted = join.options().hinted();
    if (hinted == GallopAsOf.Hinted.RIGHT) {
      return new MovedAsOf(join, conditions, Arrangement.BROADCAST_RIGHT, "");
    } else if (hinted == GallopAsOf.Hinted.LEFT && canThin) {
      return new MovedAsOf(join, conditions, Arrangement.BROADCAST_LEFT, "");
    }
    double leftBytes = bytesOf(join.left());
    double rightBytes = bytesOf(join.right());
    long small = session.sessionState().conf().autoBroadcastJoinThreshold();
    String reason;
    try {
      return new InPlaceAsOfPlanner(session, settings, join, conditions)
          .plan(rightBytes > small && leftBytes <= rightBytes);
    } catch (CannotTake e) {
      reason = String.valueOf(e.getMessage());
    } catch (RuntimeException e) {
      // The rows that the join does read decide whether this is an error.
      LOG.debug("Gallop could not plan an as-of join in place", e);
      reason = "its keys could not be read";
    }
    Arrangement arrangement = join.byCount() > 0 ? Arrangement.HASHED : Arrangement.SLICED;
    if (canThin && leftBytes <= small && THINNING_FACTOR * leftBytes <= rightBytes) {
      arrangement = Arrangement.BROADCAST_LEFT;
    } else if (rightBytes <= small) {
      arrangement = Arrangement.BROADCAST_RIGHT;
    }
    return new MovedAsOf(join, conditions, arrangement, reason);
  }

  /** Spark takes a generator to be as small as its input, however many rows it makes. */
  private static double bytesOf(LogicalPlan side) {
    return side.containsPattern(TreePattern.GENERATE())
        ? Double.POSITIVE_INFINITY
        : side.stats().sizeInBytes().toDouble();
  }
}
