package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeySorter;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.bounds.PlanningFailure;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.decision.Decision;
import dev.gallop.exec.GallopMergeJoinExec;
import dev.gallop.exec.InputOrder;
import dev.gallop.exec.JoinTypes;
import dev.gallop.exec.ScanLayout;
import dev.gallop.exec.Tasking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/**
 * A join on partition columns and more, of files in no order. Each task gets the directories of
 * some values from both tables, and sorts or hashes them a group at a time. Only the listing is
 * needed to plan it.
 */
record DirectoryJoin(
    EquiJoin join, List<Candidate> sides, List<Integer> keys, List<List<DirectoryGroup>> tasks)
    implements PlannedJoin {

  /** The keys that are constant in each directory of both tables. */
  static List<Integer> directoryKeys(Candidate left, Candidate right) {
    if (!(left.input() instanceof InPlaceInput.Scan first
        && right.input() instanceof InPlaceInput.Scan second)) {
      return List.of();
    }
    return IntStream.range(0, first.boundKeys().size())
        .filter(key ->
            Stream.of(first, second)
                .allMatch(scan -> scan.input().isPartitionKey(scan.boundKeys().get(key))))
        .boxed()
        .toList();
  }

  static DirectoryJoin of(EquiJoin join, Candidate left, Candidate right, SparkSession session) {
    List<Integer> keys = directoryKeys(left, right);
    List<ParquetTable.ListedFile> files = new ArrayList<>();
    Keys values = new Keys();
    int leftFiles = list(left.scans().get(0), keys, files, values, session);
    list(right.scans().get(0), keys, files, values, session);
    Keys sorted = new Keys();
    Selection order = new KeySorter().sort(values, sorted);

    List<DirectoryGroup> pairs = new ArrayList<>();
    for (int from = 0, to; from < files.size(); from = to) {
      to = sorted.upperBound(from, files.size(), sorted.get(from));
      DirectoryGroup pair = new DirectoryGroup();
      for (int i = from; i < to; i++) {
        pair.add(order.get(i) < leftFiles ? 0 : 1, files.get(order.get(i)));
      }
      if (IntStream.of(0, 1)
          .noneMatch(side ->
              pair.files(side).isEmpty()
                  && !JoinTypes.preserves(join.join().joinType(), 1 - side))) {
        pairs.add(pair);
      }
    }
    return new DirectoryJoin(
        join,
        List.of(left, right),
        keys,
        DirectoryGroup.deal(
            pairs,
            session.sessionState().conf().filesMaxPartitionBytes(),
            session.sparkContext().defaultParallelism()));
  }

  /** The bytes of each task. */
  LongSummaryStatistics sizes() {
    return tasks.stream().mapToLong(DirectoryGroup::bytesOf).summaryStatistics();
  }

  @Override
  public Decision.Outcome outcome() {
    String names =
        keys.stream()
            .map(key -> Sides.sql(join.keys().get(key).left()))
            .collect(Collectors.joining(", "));
    return new Decision.Taken(
        "GallopMergeJoin",
        "directories paired by "
            + names
            + ", with no shuffle; each task sorts or hashes its own (tasks: "
            + tasks.size()
            + ")",
        sides.stream()
            .map(side ->
                Sides.of(
                    side.plan(),
                    Decision.Placement.LOCAL,
                    "its partition directories",
                    side.order().keys()))
            .toList());
  }

  @Override
  public SparkPlan toPhysical(
      LogicalPlan current, List<Attribute> output, Decision decision, GallopSettings settings) {
    List<SparkPlan> scans = new ArrayList<>();
    for (Candidate side : sides) {
      int position = scans.size();
      Partitioning partitioning =
          new RangePartitioning(
              InputOrder.ascending(keys.stream().map(side.order().keys()::get).toList()),
              tasks.size());
      scans.add(
          side.scans()
              .get(0)
              .input()
              .toExec(
                  new ScanLayout.Directories(
                      tasks.stream()
                          .map(task -> task.stream().map(group -> group.files(position)).toList())
                          .toList(),
                      partitioning)));
    }
    // The directories' keys lead, so that the tasks' outputs follow each other in order.
    List<EquiJoin.KeyPair> ordered =
        Stream.concat(keys.stream(), IntStream.range(0, join.keys().size()).boxed())
            .distinct()
            .map(join.keys()::get)
            .toList();
    return InPlaceJoin.exec(
        join,
        ordered,
        output,
        Tasking.KEPT,
        new GallopMergeJoinExec.Choices(
            decision,
            GallopMergeJoinExec.Pairing.FIXED,
            null,
            sides.get(0).bytes() < sides.get(1).bytes()),
        scans);
  }

  /** Appends a table's files and their directories' keys, and returns how many there are. */
  private static int list(
      InPlaceInput.Scan scan,
      List<Integer> keys,
      List<ParquetTable.ListedFile> files,
      Keys values,
      SparkSession session) {
    List<ParquetTable.ListedFile> own = scan.input().list(session.sessionState().conf());
    List<DataType> types = Expressions.types(scan.input().attributes());
    Columns directories =
        (column, rows, out) -> {
          for (int i = 0; i < rows.count(); i++) {
            out.append(
                own.get(rows.get(i))
                    .partitionValues()
                    .get(scan.input().columns().get(column).partitionIndex()),
                Selection.range(0, 1));
          }
        };
    List<Expression> bound = keys.stream().map(scan.boundKeys()::get).toList();
    Vector[] columns = Layout.newVectors(ValueType.layouts(Expressions.types(bound)));
    Selection all = Selection.range(0, own.size());
    for (int key = 0; key < columns.length; key++) {
      PlanningFailure.evaluator(bound.get(key), types).evaluate(directories, all, columns[key]);
    }
    Keys encoded = new Keys();
    new KeyEncoder(
            bound.stream().map(key -> ValueType.of(key.dataType()).keyKind().anyValue()).toList())
        .encode(
            columns, Collections.nCopies(columns.length, KeyEncoder.NullAs.FIRST_NULL), encoded);
    values.append(encoded, all);
    files.addAll(own);
    return own.size();
  }
}
