package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkOutput;
import dev.gallop.datasource.sql.SparkVersion;
import dev.gallop.decision.Decision;
import dev.gallop.decision.Decisions;
import dev.gallop.exec.GallopMergeJoinExec;
import dev.gallop.exec.GallopRowsExec;
import dev.gallop.exec.Incidental;
import dev.gallop.exec.Inputs;
import dev.gallop.exec.JoinTypes;
import dev.gallop.exec.ShuffleRead;
import dev.gallop.exec.Tasking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.jspecify.annotations.Nullable;

/**
 * Takes over Spark's sort-merge joins. Spark has by then chosen between a shuffle and a broadcast,
 * paired buckets and partitions, and left out the exchanges and sorts that it does not need, and it
 * does all that again at each adaptive stage. So none of it is lost.
 */
final class ShuffledJoins {
  /** Below this, a join takes about as long either way. */
  private static final long MIN_BYTES = 1 << 20;

  /** Spark shuffles a row as it is. Taking one of 40 columns apart costs all that Gallop saves. */
  private static final int MAX_COLUMNS_OF_ROWS = 20;

  private ShuffledJoins() {}

  /** Takes a plan whose children have been seen to. Returns it, or the join that replaces it. */
  static SparkPlan takeOver(SparkPlan plan) {
    SparkPlan below = plan instanceof ProjectExec project ? project.child() : plan;
    GallopMergeJoinExec join =
        below instanceof SortMergeJoinExec sortMerge
            ? replacement(sortMerge)
            : below instanceof GallopMergeJoinExec own ? own : null;
    if (join == null || !(plan instanceof ProjectExec project)) {
      return join == null ? plan : join;
    }
    // Columns that nothing reads are never gathered.
    boolean onlyPicks =
        Scala.<NamedExpression>list(project.projectList()).stream()
            .allMatch(Attribute.class::isInstance);
    List<Attribute> used = Scala.list(onlyPicks ? project.output() : join.output());
    used.removeIf(column -> !project.references().contains(column));
    GallopMergeJoinExec narrowed = join.withOutput(used);
    narrowed.copyTagsFrom(onlyPicks ? project : join);
    return onlyPicks ? narrowed : project.mapChildren(child -> narrowed);
  }

  private static @Nullable GallopMergeJoinExec replacement(SortMergeJoinExec join) {
    LogicalPlan logical = Scala.orNull(join.logicalLink());
    Decision declined = logical == null ? null : Decisions.of(logical);
    GallopSettings.Mode mode = GallopSettings.mode(join.conf());
    if (logical == null
        || declined == null
        || mode == GallopSettings.Mode.OFF
        || Ancestors.askForInputFile(logical)
        || !canRun(join)) {
      return null;
    }
    List<SparkPlan> children =
        Scala.<SparkPlan>list(join.children()).stream()
            .map(side -> side instanceof SortExec sort && !sort.global() ? sort.child() : side)
            .toList();
    if (mode == GallopSettings.Mode.AUTO && !wins(children)) {
      return null;
    }
    GallopMergeJoinExec taken =
        new GallopMergeJoinExec(
            Scala.seq(Scala.list(join.output())),
            Scala.seq(Scala.list(join.leftKeys())),
            Scala.seq(Scala.list(join.rightKeys())),
            Collections.nCopies(join.leftKeys().size(), false),
            join.joinType(),
            join.condition(),
            Tasking.KEPT,
            new Incidental<>(
                new GallopMergeJoinExec.Choices(
                    declined.with(outcome(join, children, declined.outcome())),
                    join.isSkewJoin()
                        ? GallopMergeJoinExec.Pairing.FIXED
                        : GallopMergeJoinExec.Pairing.CLUSTERED,
                    null,
                    bytesOf(children.get(0)) < bytesOf(children.get(1)))),
            children.get(0),
            children.get(1));
    taken.copyTagsFrom(join);
    return taken;
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean canRun(SortMergeJoinExec join) {
    List<Expression> keys = Scala.list(join.leftKeys());
    return JoinTypes.kindOf(join.joinType()) != null
        && SparkOutput.areFlat(Expressions.types(keys))
        && keys.stream().allMatch(key -> SparkVersion.withoutCollation(key) == key)
        && Scala.<Expression>list(join.expressions()).stream().allMatch(Expression::deterministic);
  }

  private static boolean wins(List<SparkPlan> children) {
    if (children.stream().anyMatch(side -> ShuffleRead.of(side) != null)) {
      return true;
    }
    double bytes = children.stream().mapToDouble(ShuffledJoins::bytesOf).sum();
    return bytes >= MIN_BYTES
        && children.stream()
            .allMatch(side ->
                comesInColumns(side)
                    || (SparkOutput.areFlat(Inputs.types(side))
                        && side.output().size() <= MAX_COLUMNS_OF_ROWS));
  }

  private static boolean comesInColumns(SparkPlan side) {
    SparkPlan read =
        side instanceof ShuffleExchangeExec exchange
            ? OwnReader.belowExchange(exchange.child())
            : OwnReader.of(side);
    return read instanceof GallopRowsExec
        || (read.supportsColumnar() && SparkOutput.areFlat(Inputs.types(read)));
  }

  private static double bytesOf(SparkPlan side) {
    LogicalPlan logical = Scala.orNull(side.logicalLink());
    if (logical != null) {
      return logical.stats().sizeInBytes().toDouble();
    }
    return Scala.<SparkPlan>list(side.children()).stream()
        .mapToDouble(ShuffledJoins::bytesOf)
        .sum();
  }

  @SuppressWarnings("ReferenceEquality")
  private static Decision.Taken outcome(
      SortMergeJoinExec join, List<SparkPlan> children, Decision.Outcome declined) {
    List<Decision.Side> sides = new ArrayList<>();
    for (SparkPlan child : children) {
      Decision.Side known = declined.sides().get(sides.size());
      boolean moves =
          child instanceof ShuffleExchangeLike
              || child instanceof ShuffleQueryStageExec
              || child instanceof AQEShuffleReadExec
              || child instanceof ReusedExchangeExec;
      boolean isSorted = child != join.children().apply(sides.size());
      Decision.Placement placement =
          moves
              ? Decision.Placement.SHUFFLED
              : isSorted ? Decision.Placement.LOCAL : Decision.Placement.IN_PLACE;
      sides.add(
          new Decision.Side(
              known.name(),
              known.table(),
              placement,
              isSorted ? "" : "the operator below it",
              known.wantedOrder()));
    }
    long shuffled =
        sides.stream().filter(side -> side.placement() == Decision.Placement.SHUFFLED).count();
    String how =
        shuffled == 0
            ? "merged with no shuffle"
            : (shuffled == 1 ? "one side" : "both sides")
                + " shuffled in columns, sorted and merged";
    return new Decision.Taken(
        "GallopMergeJoin",
        how
            + (declined instanceof Decision.Declined why
                ? ", since " + why.reason() + (why.advice().isEmpty() ? "" : ". " + why.advice())
                : ""),
        sides);
  }
}
