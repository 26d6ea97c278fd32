package dev.gallop.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.core.asof.AsOfColumns;
import dev.gallop.core.asof.AsOfKernels;
import dev.gallop.core.asof.AsOfRules;
import dev.gallop.core.asof.Direction;
import dev.gallop.core.asof.Gaps;
import dev.gallop.core.asof.SliceRouter;
import dev.gallop.core.asof.Thinning;
import dev.gallop.core.asof.TimeSlices;
import dev.gallop.core.cursor.Batch;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.join.JoinCondition;
import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.key.Keys;
import dev.gallop.core.shuffle.Router;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.core.zone.Zones;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Every as-of kernel, and every way of leaving right rows out, against a loop over all pairs. */
class AsOfKernelsTest {
  private static final List<Layout> LAYOUTS = List.of(Layout.INT, Layout.LONG, Layout.INT);
  private static final AsOfColumns COLUMNS =
      new AsOfColumns(LAYOUTS, List.of(0), 1, List.of(KeyPart.Kind.INT, KeyPart.Kind.LONG));
  private static final Comparator<Tick> BY_TIME =
      Comparator.comparing(Tick::time, Comparator.nullsFirst(Comparator.naturalOrder()));

  record Tick(int group, @Nullable Long time, int id) {}

  @Property(tries = 3000, seed = "1")
  void kernelsAgreeWithTheReference(@ForAll long seed) {
    Case test = new Case(seed);
    boolean byGroup = test.random.nextBoolean();
    assertThat(test.run(test.left, test.right, byGroup)).isEqualTo(test.expected());
  }

  @Property(tries = 500, seed = "2")
  void thinningKeepsEveryMatch(@ForAll long seed) {
    Case test = new Case(seed);
    test.filter = null;
    Gaps gaps = new Gaps(test.rules.direction(), test.chunks(test.left), COLUMNS, COLUMNS);
    List<Tick> kept = new ArrayList<>();
    try (RowSource thinned =
        new Thinning(test.chunks(test.right), gaps, test.rules, COLUMNS, test.workspace)) {
      for (Rows rows = thinned.next(); rows != null; rows = thinned.next()) {
        ints(rows, 2, Selection.range(0, rows.size())).forEach(id -> kept.add(test.right.get(id)));
      }
    }
    kept.sort(Comparator.comparingInt(Tick::id));
    assertThat(test.run(test.left, kept, true)).isEqualTo(test.expected());
  }

  @Property(tries = 500, seed = "3")
  void slicesHoldEveryMatch(@ForAll long seed) {
    Case test = new Case(seed);
    test.namesRows = test.rules.allTies();
    IntVector weights = new IntVector();
    test.right.forEach(tick -> weights.add(1));
    TimeSlices slices =
        TimeSlices.of(
            List.of(vectors(test.right)).subList(0, 2),
            weights,
            COLUMNS,
            1 + test.right.size() / 6);
    List<List<Tick>> left = test.route(test.left, slices, SliceRouter.Repeats.NONE);
    List<List<Tick>> right =
        test.route(
            test.right,
            slices,
            test.filter == null ? SliceRouter.Repeats.CLOSEST : SliceRouter.Repeats.ALL);
    List<String> joined = new ArrayList<>();
    for (int task = 0; task < left.size(); task++) {
      joined.addAll(test.run(left.get(task), right.get(task), true));
    }
    assertThat(joined.stream().sorted().toList()).isEqualTo(test.expected());
  }

  @Test
  void aLongSweepDropsTheRowsThatItNoLongerNeeds() {
    for (Direction direction : Direction.values()) {
      Case test = new Case(7);
      test.rules = new AsOfRules(direction, true, true, false);
      test.filter = null;
      test.isWide = false;
      test.workspace = new TestWorkspace(16, 200_000);
      test.left = test.ticks(5000, 20, 10_000, 0);
      test.right = test.ticks(5000, 20, 10_000, 0);
      assertThat(test.run(test.left, test.right, false)).isEqualTo(test.expected());
      assertThat(test.workspace.blocksSpilled).isZero();
    }
  }

  private static Vector[] vectors(List<Tick> ticks) {
    Vector[] columns = Layout.newVectors(LAYOUTS);
    for (Tick tick : ticks) {
      ((IntVector) columns[0]).add(tick.group);
      if (tick.time == null) {
        columns[1].appendNulls(1);
      } else {
        ((LongVector) columns[1]).add(tick.time);
      }
      ((IntVector) columns[2]).add(tick.id);
    }
    return columns;
  }

  private static List<Integer> ints(Columns source, int column, Selection rows) {
    IntVector values = new IntVector();
    source.gather(column, rows, values);
    return IntStream.range(0, rows.count())
        .mapToObj(row -> values.isNull(row) ? null : values.get(row))
        .toList();
  }

  private static final class Case {
    final Random random;
    AsOfRules rules;
    List<Tick> left;
    List<Tick> right;
    TestWorkspace workspace;
    @Nullable BiPredicate<Tick, Tick> reach;
    @Nullable BiPredicate<Tick, Tick> filter;

    /** Whether the choice among ties is promised. If not, a match is known by its time. */
    boolean namesRows;

    boolean isWide;

    Case(long seed) {
      random = new Random(seed);
      Direction direction = List.of(Direction.values()).get(random.nextInt(3));
      boolean allTies = direction != Direction.NEAREST && random.nextInt(4) == 0;
      rules = new AsOfRules(direction, random.nextBoolean(), random.nextBoolean(), allTies);
      int groups = List.of(1, 3, 20).get(random.nextInt(3));
      int times = List.of(3, 30, 1000).get(random.nextInt(3));
      left = ticks(random.nextInt(random.nextBoolean() ? 6 : 100), groups, times, 0.05);
      right = ticks(random.nextInt(random.nextBoolean() ? 6 : 200), groups, times, 0);
      long memory = random.nextInt(3) == 0 ? random.nextInt(4000) : Long.MAX_VALUE;
      workspace = new TestWorkspace(List.of(1, 2, 7, 64).get(random.nextInt(4)), memory);
      namesRows = allTies || memory == Long.MAX_VALUE;
      isWide = random.nextInt(3) == 0;
      int tolerance = random.nextInt(times);
      reach = random.nextBoolean() ? (l, r) -> Math.abs(l.time - r.time) <= tolerance : null;
      filter = random.nextInt(4) == 0 ? (l, r) -> (l.id + r.id) % 5 == 0 : null;
    }

    List<Tick> ticks(int count, int groups, int times, double nulls) {
      return IntStream.range(0, count)
          .mapToObj(id ->
              new Tick(
                  random.nextInt(groups),
                  random.nextDouble() < nulls ? null : (Long) random.nextLong(times),
                  id))
          .toList();
    }

    List<String> expected() {
      List<String> rows = new ArrayList<>();
      for (Tick own : left) {
        List<Tick> candidates = right.stream().filter(other -> matches(own, other)).toList();
        Tick best =
            candidates.stream()
                .min(
                    Comparator.<Tick>comparingLong(other -> Math.abs(own.time - other.time))
                        .thenComparing(BY_TIME)
                        .thenComparingInt(other ->
                            rules.direction().looksBack() && other.time <= own.time
                                ? -other.id
                                : other.id))
                .orElse(null);
        candidates.stream()
            .filter(other -> rules.allTies() ? other.time.equals(best.time) : other.equals(best))
            .forEach(other -> rows.add(text(own.id, other.id)));
        if (best == null && rules.keepsUnmatched()) {
          rows.add(text(own.id, null));
        }
      }
      return rows.stream().sorted().toList();
    }

    private boolean matches(Tick own, Tick other) {
      if (own.group != other.group || own.time == null) {
        return false;
      }
      long gap = other.time - own.time;
      return (gap == 0
              ? rules.allowsEqual()
              : gap < 0 ? rules.direction().looksBack() : rules.direction().looksAhead())
          && (reach == null || reach.test(own, other))
          && (filter == null || filter.test(own, other));
    }

    private String text(int leftId, @Nullable Integer rightId) {
      return leftId
          + ":"
          + (rightId == null || namesRows ? rightId : "at " + right.get(rightId).time);
    }

    List<String> run(List<Tick> leftRows, List<Tick> rightRows, boolean byGroup) {
      KeyPart time =
          isWide ? KeyPart.Kind.LONG.anyValue() : new KeyPart(KeyPart.Kind.LONG, 0, 10_000, true);
      List<KeyPart> parts =
          byGroup ? List.of(new KeyPart(KeyPart.Kind.INT, 0, 20, false), time) : List.of(time);
      AsOfKernels kernels =
          new AsOfKernels(rules, COLUMNS, COLUMNS, condition(reach), condition(filter), workspace);
      List<String> rows = new ArrayList<>();
      try (RowSource join =
          byGroup
              ? kernels.byGroupAndTime(
                  parts, cursor(leftRows, parts), () -> cursor(rightRows, parts), zones(parts))
              : kernels.byTime(cursor(leftRows, parts), cursor(rightRows, parts))) {
        for (Rows next = join.next(); next != null; next = join.next()) {
          int split = random.nextInt(next.size());
          for (Selection some :
              List.of(Selection.range(0, split), Selection.range(split, next.size() - split))) {
            List<Integer> leftIds = ints(next, 2, some);
            List<Integer> rightIds = ints(next, 5, some);
            IntStream.range(0, some.count())
                .forEach(row -> rows.add(text(leftIds.get(row), rightIds.get(row))));
          }
        }
      }
      assertThat(workspace.reserved).isZero();
      assertThat(workspace.openFiles).isZero();
      return rows.stream().sorted().toList();
    }

    /** Zones that have nothing to do with the rows, as a filter can leave them. */
    private Zones zones(List<KeyPart> parts) {
      Keys bounds = keys(ticks(random.nextInt(30), 3, 30, 0), parts);
      IntVector rows = new IntVector();
      rows.extend(bounds.size());
      return Zones.of(bounds, bounds, rows);
    }

    private Keys keys(List<Tick> ticks, List<KeyPart> parts) {
      Keys keys = new Keys();
      new KeyEncoder(parts)
          .encode(
              Arrays.copyOfRange(vectors(ticks), 2 - parts.size(), 2),
              Collections.nCopies(2, KeyEncoder.NullAs.FIRST_NULL),
              keys);
      return keys;
    }

    private Cursor cursor(List<Tick> ticks, List<KeyPart> parts) {
      List<Tick> sorted =
          ticks.stream()
              .sorted(
                  parts.size() == 1
                      ? BY_TIME
                      : Comparator.comparingInt(Tick::group).thenComparing(BY_TIME))
              .toList();
      Keys keys = keys(sorted, parts);
      Columns columns = Columns.of(vectors(sorted));
      return new Cursor() {
        private int row;

        @Override
        public @Nullable Batch next() {
          int from = row;
          row = Math.min(keys.size(), row + 1 + random.nextInt(2 * workspace.batchSize()));
          return from == row ? null : new Batch(keys, columns, from, row, false);
        }

        @Override
        public void seek(Key key) {
          row = keys.lowerBound(row, keys.size(), key);
        }

        @Override
        public void close() {}
      };
    }

    RowSource chunks(List<Tick> ticks) {
      Iterator<Rows> chunks =
          IntStream.iterate(0, from -> from < ticks.size(), from -> from + 9)
              .mapToObj(from -> ticks.subList(from, Math.min(ticks.size(), from + 9)))
              .map(some -> Rows.of(Columns.of(vectors(some)), some.size()))
              .iterator();
      return new RowSource() {
        @Override
        public @Nullable Rows next() {
          return chunks.hasNext() ? chunks.next() : null;
        }

        @Override
        public void close() {}
      };
    }

    List<List<Tick>> route(List<Tick> ticks, TimeSlices slices, SliceRouter.Repeats repeats) {
      List<List<Tick>> tasks =
          Stream.<List<Tick>>generate(ArrayList::new).limit(slices.count() + 20L).toList();
      Router router =
          new SliceRouter(
              slices, COLUMNS, rules, repeats, (input, rows, out) -> input.gather(0, rows, out));
      RowSource source = chunks(ticks);
      for (Rows input = source.next(); input != null; input = source.next()) {
        IntVector rows = new IntVector();
        IntVector targets = new IntVector();
        router.route(input, rows, targets);
        List<Integer> ids = ints(input, 2, Selection.of(rows.values(), 0, rows.size()));
        IntStream.range(0, ids.size())
            .forEach(i -> tasks.get(targets.get(i)).add(ticks.get(ids.get(i))));
      }
      return tasks;
    }

    private @Nullable JoinCondition condition(@Nullable BiPredicate<Tick, Tick> test) {
      if (test == null) {
        return null;
      }
      return new JoinCondition() {
        private List<Integer> leftIds = List.of();
        private List<Integer> rightIds = List.of();

        @Override
        public void bind(
            Columns leftSide, Selection leftRows, Columns rightSide, Selection rightRows) {
          leftIds = ints(leftSide, 2, leftRows);
          rightIds = ints(rightSide, 2, rightRows);
        }

        @Override
        public boolean test(int leftPosition, int rightPosition) {
          return test.test(
              left.get(leftIds.get(leftPosition)), right.get(rightIds.get(rightPosition)));
        }
      };
    }
  }
}
