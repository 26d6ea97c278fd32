package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.core.join.JoinKind;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.bounds.FileSurvey;
import dev.gallop.datasource.bounds.TableSurvey;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.scan.KeyLayout;
import dev.gallop.datasource.scan.ZonedTable;
import dev.gallop.decision.Decision;
import dev.gallop.exec.JoinTypes;
import dev.gallop.exec.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.internal.SQLConf;

/** Plans an equi-join of two Parquet tables in place. Cheap reasons to decline come first. */
final class InPlacePlanner {
  /** A task is worth starting for this many batches of rows. */
  private static final int MIN_TASK_BATCHES = 32;

  /** Narrow rows make few bytes, but a task should still be short enough to retry. */
  private static final long MAX_TASK_ROWS = 64_000_000;

  private final SparkSession session;
  private final SQLConf conf;
  private final GallopSettings settings;
  private final CostRules rules;

  InPlacePlanner(SparkSession session, GallopSettings settings) {
    this.session = session;
    this.conf = session.sessionState().conf();
    this.settings = settings;
    this.rules = new CostRules(session);
  }

  InPlaceJoin plan(Join logical) throws CannotTake {
    boolean weighsCost = settings.mode() == GallopSettings.Mode.AUTO;
    EquiJoin join = EquiJoin.of(logical);
    rules.checkHints(logical);
    InputFileReaders.check(logical);
    ScanInput left = ScanInput.of(logical.left(), "left", conf);
    ScanInput right = ScanInput.of(logical.right(), "right", conf);
    if (weighsCost) {
      rules.checkSparksPlan(logical, left, right);
    }

    TableSurvey leftSurvey = survey(left, join, EquiJoin.KeyPair::left);
    TableSurvey rightSurvey = survey(right, join, EquiJoin.KeyPair::right);
    List<Integer> ordered =
        IntStream.range(0, join.keys().size())
            .filter(key -> leftSurvey.looksOrdered(key) && rightSurvey.looksOrdered(key))
            .boxed()
            .toList();
    if (ordered.isEmpty() && weighsCost) {
      throw unordered(join, leftSurvey);
    }
    List<Integer> leaders = ordered.isEmpty() ? List.of(0) : ordered;

    JoinKind kind = Objects.requireNonNull(JoinTypes.kindOf(logical.joinType()));
    boolean isRightJoin = logical.joinType() == RightOuter$.MODULE$;
    SurveyedSide leftSide =
        SurveyedSide.of(leftSurvey, Set.copyOf(leaders), kind.keepsUnmatchedLeft() && !isRightJoin);
    SurveyedSide rightSide =
        SurveyedSide.of(
            rightSurvey, Set.copyOf(leaders), kind.keepsUnmatchedRight() || isRightJoin);
    KeyOrder order = KeyOrder.best(join, leaders, leftSide, rightSide);

    if (weighsCost && ordered.size() < join.keys().size()) {
      rules.checkPrefix(order.left().zones());
      rules.checkPrefix(order.right().zones());
    }

    Zones leftZones = needed(leftSide, order.left(), order.right());
    Zones rightZones = needed(rightSide, order.right(), order.left());
    long rows = leftZones.totalRows() + rightZones.totalRows();
    double bytes =
        leftZones.totalRows() * leftSide.bytesPerRow()
            + rightZones.totalRows() * rightSide.bytesPerRow();
    int cores = session.sparkContext().defaultParallelism();
    Division division = Division.of(leftZones, rightZones, taskCount(rows, bytes, cores), cores);
    if (weighsCost) {
      rules.checkBalance(division, rows, cores);
    }

    List<EquiJoin.KeyPair> keys = order.keys().stream().map(join.keys()::get).toList();
    return new InPlaceJoin(
        new EquiJoin(logical, keys, join.condition()),
        left,
        right,
        scanPlan(leftSide, order.leftLayout(), order.left(), division, division.left()),
        scanPlan(rightSide, order.rightLayout(), order.right(), division, division.right()),
        division.ranges().size(),
        new Decision.Taken(
            "GallopMergeJoin",
            String.format(
                Locale.ROOT,
                "merged in place by %s, with no shuffle and no full sort (tasks: %d, zones: %d, overlap: %.1f)",
                Sides.sql(keys.get(0).left()),
                division.ranges().size(),
                leftZones.size() + rightZones.size(),
                order.overlap()),
            Stream.of(logical.left(), logical.right())
                .map(
                    side ->
                        Sides.of(
                            side,
                            Decision.Placement.IN_PLACE,
                            "the bounds of its pages",
                            List.of()))
                .toList()));
  }

  private TableSurvey survey(
      ScanInput input, EquiJoin join, Function<EquiJoin.KeyPair, Expression> side)
      throws CannotTake {
    List<Expression> keys = new ArrayList<>();
    for (EquiJoin.KeyPair key : join.keys()) {
      keys.add(input.bindKey(side.apply(key)));
    }
    ParquetTable table = input.relation().table();
    TableReader reader = TableReader.of(session, table, input.columns());
    return new TableSurvey(
        session, table, reader, keys, table.list(input.staticPartitionFilters()));
  }

  private static CannotTake unordered(EquiJoin join, TableSurvey left) {
    boolean leftIsOrdered = left.looksOrdered(0);
    EquiJoin.KeyPair key = join.keys().get(0);
    String name = Sides.sql(leftIsOrdered ? key.right() : key.left());
    return new CannotTake(
        "the files of the "
            + (leftIsOrdered ? "right" : "left")
            + " side are not in order of "
            + name,
        "Write that table with ORDER BY " + name + " to join it in place");
  }

  /** A zone that can neither match nor be output is no task's work. */
  private static Zones needed(SurveyedSide side, ZonedTable table, ZonedTable other) {
    return side.preserved() ? table.zones() : table.zones().meeting(other.zones());
  }

  /** Few and large, and a whole number of waves. */
  private int taskCount(long rows, double bytes, int cores) {
    double bySize = Math.max(bytes / conf.filesMaxPartitionBytes(), (double) rows / MAX_TASK_ROWS);
    if (bySize > cores) {
      return (int) Math.min(1 << 20, Math.ceil(bySize / cores) * cores);
    }
    long worthwhile = rows / ((long) MIN_TASK_BATCHES * settings.batchSize());
    return (int) Math.max(Math.max(1, Math.ceil(bySize)), (double) Math.min(cores, worthwhile));
  }

  private static ScanPlan scanPlan(
      SurveyedSide side,
      KeyLayout layout,
      ZonedTable table,
      Division division,
      List<Zones> shares) {
    return new ScanPlan(
        side.survey().readerFor(side.files()),
        layout,
        table,
        division.ranges(),
        shares,
        side.files().size(),
        side.files().stream().mapToLong(FileSurvey::pages).sum());
  }
}
