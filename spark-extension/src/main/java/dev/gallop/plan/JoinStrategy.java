package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.decision.Decisions;
import dev.gallop.decision.ExplainHook;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/**
 * Offers each join to Gallop's planner, once: adaptive execution asks again at every stage, and
 * gets the first answer.
 */
public final class JoinStrategy extends SparkStrategy {
  private static final Logger LOG = LoggerFactory.getLogger(JoinStrategy.class);
  private static final TreeNodeTag<InPlaceJoin> PLANNED = new TreeNodeTag<>("gallop.planned");
  private static final AtomicLong LAST_ID = new AtomicLong();

  private final SparkSession session;

  public JoinStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    LogicalPlan below = plan instanceof Project project ? project.child() : plan;
    SQLConf conf = session.sessionState().conf();
    if (plan instanceof ReturnAnswer) {
      // Every plan starts with this node.
      ExplainHook.checkThread(conf);
      InputFileReaders.markJoins(plan);
    }
    if (!(below instanceof Join join)
        || join.isStreaming()
        || GallopSettings.mode(conf) == GallopSettings.Mode.OFF) {
      return Scala.seq(List.of());
    }
    ExplainHook.install(conf);
    GallopSettings settings = GallopSettings.of(conf);
    InPlaceJoin planned = planOnce(join, settings);
    Decision decision = Decisions.of(join);
    if (planned == null || decision == null) {
      return Scala.seq(List.of());
    }
    Decisions.attach(plan, decision);
    if (plan instanceof Project project
        && !Scala.<NamedExpression>list(project.projectList()).stream()
            .allMatch(Attribute.class::isInstance)) {
      List<Attribute> used = Scala.list(join.output());
      used.removeIf(column -> !project.references().contains(column));
      SparkPlan child = planned.toPhysical(used, decision, settings);
      return Scala.seq(List.of(new ProjectExec(project.projectList(), child)));
    }
    return Scala.seq(List.of(planned.toPhysical(Scala.list(plan.output()), decision, settings)));
  }

  private @Nullable InPlaceJoin planOnce(Join join, GallopSettings settings) {
    Decision earlier = Decisions.of(join);
    InPlaceJoin planned = Scala.orNull(join.getTagValue(PLANNED));
    // Tags survive rewrites, so a plan is kept only for the very join that it was made for.
    if (earlier != null && (planned == null || planned.join().join().equals(join))) {
      return planned;
    }
    planned = null;
    Decision.Outcome outcome;
    try {
      planned = new InPlacePlanner(session, settings).plan(join);
      outcome = planned.outcome();
    } catch (CannotTake e) {
      outcome = e.declined;
    } catch (RuntimeException e) {
      // Spark decides whether an unreadable file, or a key that throws, is an error.
      LOG.debug("Gallop could not plan a join", e);
      outcome = new Decision.Declined("its keys could not be read (" + e.getMessage() + ")", "");
    }
    Decision decision =
        new Decision(
            earlier == null ? LAST_ID.incrementAndGet() : earlier.id(), describe(join), outcome);
    LOG.info("{}", decision);
    Decisions.attach(join, decision);
    if (planned == null) {
      join.unsetTagValue(PLANNED);
    } else {
      join.setTagValue(PLANNED, planned);
    }
    return planned;
  }

  private static String describe(Join join) {
    String type = join.joinType().toString().replaceFirst("\\(.*", "");
    String columns =
        Scala.<Attribute>list(join.references().toSeq()).stream()
            .map(Attribute::name)
            .distinct()
            .collect(Collectors.joining(", "));
    return columns.isEmpty() ? type : type + " on " + columns;
  }
}
