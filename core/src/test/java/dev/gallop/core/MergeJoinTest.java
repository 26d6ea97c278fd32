package dev.gallop.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.core.ListRun.Form;
import dev.gallop.core.ListRun.Row;
import dev.gallop.core.cursor.MergingCursor;
import dev.gallop.core.join.JoinCondition;
import dev.gallop.core.join.JoinKind;
import dev.gallop.core.join.JoinedRows;
import dev.gallop.core.join.MergeJoin;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** The merge join over the merging cursor, against a hash join. */
final class MergeJoinTest {
  private static final int[] BATCH_SIZES = {1, 7, 8, 9, 63, 64, 65, 4096};
  private static final int NONE = -1;

  private record Pair(int left, int right) {}

  @Property(tries = 3000, seed = "1", shrinking = ShrinkingMode.OFF)
  void givesTheRowsOfAHashJoin(
      @ForAll long seed, @ForAll JoinKind kind, @ForAll Form form, @ForAll boolean conditional) {
    Random random = new Random(seed);
    long origin = List.of(0L, -300L, Long.MIN_VALUE, Long.MAX_VALUE - 300).get(random.nextInt(4));
    List<Row> left = rows(random, origin);
    List<Row> right = rows(random, origin);
    TestWorkspace workspace =
        new TestWorkspace(
            BATCH_SIZES[random.nextInt(BATCH_SIZES.length)],
            List.of(0, 3000, 1 << 30).get(random.nextInt(3)));

    List<Pair> actual =
        join(kind, runs(left, form, random), runs(right, form, random), conditional, workspace);

    if (kind != JoinKind.FULL) {
      assertThat(actual.stream().map(pair -> left.get(pair.left).key()).toList()).isSorted();
    }
    Comparator<Pair> order = Comparator.comparingInt(Pair::left).thenComparingInt(Pair::right);
    assertThat(actual.stream().sorted(order).toList())
        .isEqualTo(hashJoin(kind, left, right, conditional).stream().sorted(order).toList());
    assertThat(workspace.reserved).isZero();
    assertThat(workspace.openFiles).isZero();
  }

  @Example
  void neverOpensRunsThatASeekHasPassed() {
    List<ListRun> many =
        IntStream.range(0, 100)
            .mapToObj(run ->
                new ListRun(
                    List.of(new Row(10L * run, run), new Row(10L * run + 9, run)), Form.NARROW))
            .toList();
    List<ListRun> few =
        List.of(new ListRun(List.of(new Row(500, 0), new Row(900, 1)), Form.NARROW));

    assertThat(join(JoinKind.INNER, few, many, false, new TestWorkspace(8, 1 << 20)))
        .containsExactly(new Pair(0, 50), new Pair(1, 90));
    assertThat(many.stream().filter(run -> run.opened)).hasSize(2);
  }

  @Example
  void mergesMoreRunsThanItCanKeepOpen() {
    List<ListRun> overlapping =
        IntStream.range(0, 3000)
            .mapToObj(run ->
                new ListRun(List.of(new Row(run, run), new Row(9000L - run, run)), Form.NARROW))
            .toList();
    for (long memory : new long[] {0, 1 << 30}) {
      overlapping.forEach(run -> run.opened = false);
      TestWorkspace workspace = new TestWorkspace(64, memory);
      assertThat(
              join(JoinKind.ANTI, overlapping, List.of(), false, workspace).stream()
                  .map(Pair::left)
                  .toList())
          .isEqualTo(IntStream.range(0, 6000).map(i -> Math.min(i, 5999 - i)).boxed().toList());
      assertThat(workspace.blocksSpilled).isPositive();
      assertThat(workspace.openFiles).isZero();
    }
  }

  /** Stretches of dense keys, sparse keys and duplicates, with gaps between them. */
  private static List<Row> rows(Random random, long origin) {
    List<Row> rows = new ArrayList<>();
    long key = origin;
    for (int stretch = random.nextInt(5); stretch > 0; stretch--) {
      int shape = random.nextInt(5);
      for (int i = random.nextInt(shape == 0 ? 70 : 400); i > 0; i--) {
        rows.add(new Row(key, rows.size()));
        key += shape == 0 ? 0 : shape <= 2 ? 1 : random.nextInt(shape == 3 ? 3 : 50);
      }
      key += random.nextInt(3) * 40L;
    }
    return rows;
  }

  /** Deals rows to a few files, and cuts each into runs. */
  private static List<ListRun> runs(List<Row> rows, Form form, Random random) {
    int files = random.nextBoolean() ? 1 : 1 + random.nextInt(6);
    int longest = List.of(3, 60, 900).get(random.nextInt(3));
    List<ListRun> runs = new ArrayList<>();
    Map<Integer, List<Row>> dealt =
        rows.stream()
            .sorted(Comparator.comparingLong(Row::key))
            .collect(Collectors.groupingBy(row -> random.nextInt(files)));
    for (List<Row> file : dealt.values()) {
      for (int from = 0, to; from < file.size(); from = to) {
        to = Math.min(file.size(), from + 1 + random.nextInt(longest));
        runs.add(new ListRun(file.subList(from, to), form));
      }
    }
    runs.sort((a, b) -> a.lowerBound().compare(b.lowerBound()));
    return runs;
  }

  private static boolean passes(int left, int right) {
    return (left + right) % 3 == 0;
  }

  private static List<Pair> hashJoin(
      JoinKind kind, List<Row> left, List<Row> right, boolean conditional) {
    Map<Long, List<Row>> byKey = right.stream().collect(Collectors.groupingBy(Row::key));
    List<Pair> pairs = new ArrayList<>();
    Set<Row> matched = new HashSet<>();
    for (Row row : left) {
      List<Row> matches =
          byKey.getOrDefault(row.key(), List.of()).stream()
              .filter(other -> !conditional || passes(row.id(), other.id()))
              .toList();
      matched.addAll(matches);
      if (kind == JoinKind.EXISTENCE) {
        pairs.add(new Pair(row.id(), matches.isEmpty() ? 0 : 1));
      } else if (matches.isEmpty() ? kind.keepsUnmatchedLeft() : kind == JoinKind.SEMI) {
        pairs.add(new Pair(row.id(), NONE));
      } else if (kind.emitsPairs()) {
        matches.forEach(other -> pairs.add(new Pair(row.id(), other.id())));
      }
    }
    if (kind == JoinKind.FULL) {
      right.stream()
          .filter(row -> !matched.contains(row))
          .forEach(row -> pairs.add(new Pair(NONE, row.id())));
    }
    return pairs;
  }

  private static List<Pair> join(
      JoinKind kind,
      List<ListRun> left,
      List<ListRun> right,
      boolean conditional,
      TestWorkspace workspace) {
    List<Pair> pairs = new ArrayList<>();
    boolean hasSecond = kind.emitsPairs() || kind == JoinKind.EXISTENCE;
    try (MergeJoin join =
        new MergeJoin(
            kind,
            input(left, workspace),
            input(right, workspace),
            conditional ? new OnIds() : null,
            workspace)) {
      for (JoinedRows rows = join.next(); rows != null; rows = join.next()) {
        Selection all = Selection.range(0, rows.size());
        int[] first = ids(rows, 0, all);
        int[] second = hasSecond ? ids(rows, 1, all) : first;
        for (int i = 0; i < first.length; i++) {
          pairs.add(new Pair(first[i], hasSecond ? second[i] : NONE));
        }
      }
    }
    return pairs;
  }

  private static MergeJoin.Input input(List<ListRun> runs, TestWorkspace workspace) {
    return new MergeJoin.Input(
        new MergingCursor(runs.iterator(), ListRun.LAYOUTS, workspace), ListRun.LAYOUTS);
  }

  private static int[] ids(Columns columns, int column, Selection rows) {
    IntVector ids = new IntVector();
    columns.gather(column, rows, ids);
    return IntStream.range(0, ids.size())
        .map(row -> ids.isNull(row) ? NONE : ids.get(row))
        .toArray();
  }

  private static final class OnIds implements JoinCondition {
    private int[] leftIds;
    private int[] rightIds;

    @Override
    public void bind(Columns left, Selection leftRows, Columns right, Selection rightRows) {
      leftIds = ids(left, 0, leftRows);
      rightIds = ids(right, 0, rightRows);
    }

    @Override
    public boolean test(int leftPosition, int rightPosition) {
      return passes(leftIds[leftPosition], rightIds[rightPosition]);
    }
  }
}
