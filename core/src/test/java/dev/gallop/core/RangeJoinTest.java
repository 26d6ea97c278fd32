package dev.gallop.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.core.join.JoinCondition;
import dev.gallop.core.join.JoinKind;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.range.BandJoin;
import dev.gallop.core.range.Conditions;
import dev.gallop.core.range.IndexJoin;
import dev.gallop.core.range.Inequality;
import dev.gallop.core.range.Inequality.Direction;
import dev.gallop.core.range.Operands;
import dev.gallop.core.range.RangeSide;
import dev.gallop.core.range.RangeSpec;
import dev.gallop.core.range.RangeSpec.Method;
import dev.gallop.core.range.Reach;
import dev.gallop.core.range.Slabs;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The range kernels against a nested loop, on seeded random rows that are full of ties. */
class RangeJoinTest {
  private static final int SEEDS = 400;
  private static final int[] BATCH_SIZES = {1, 2, 7, 8, 9, 63, 64, 65, 4096};

  /** A side's columns: the row's id, its key, its two terms, and its state. */
  private record Row(int id, int key, @Nullable Long first, @Nullable Long second, State state) {
    @Nullable Long term(int axis) {
      return axis == 0 ? first : second;
    }
  }

  private enum State {
    PLAIN,
    EXCLUDED,
    UNKNOWN
  }

  @Test
  void indexAndIeJoinMatchANestedLoop() {
    int spilled = 0;
    for (int seed = 0; seed < 4 * SEEDS; seed++) {
      Case test = Case.general(seed);
      TestWorkspace workspace = test.workspace();
      test.check(
          new IndexJoin(
              test.spec,
              test.input(test.probes),
              test.input(test.build),
              test.conditions(),
              workspace),
          workspace);
      spilled += workspace.blocksSpilled;
    }
    assertThat(spilled).isPositive();
  }

  @Test
  void slidingWindowMatchesANestedLoop() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Case test = Case.band(seed);
      TestWorkspace workspace = test.workspace();
      test.check(
          new BandJoin(
              test.spec,
              test.input(test.probes),
              test.input(test.build),
              test.conditions(),
              workspace),
          workspace);
    }
  }

  @Test
  void slabsBringEveryPairTogetherOnce() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Case test = Case.general(seed);
      List<Row> sample = test.probes.stream().filter(row -> row.id % 5 == 0).toList();
      IntVector weights = new IntVector();
      sample.forEach(row -> weights.add(1 + row.key));
      Slabs slabs =
          new Slabs(test.spec.inequalities(), test.operands(sample), weights, 1 + seed % 9);
      Reach seen = new Reach(slabs.count());
      int[] slabOf = slabs.newRouter().routeProbes(test.operands(test.probes), seen);
      Reach reach = new Reach(slabs.count());
      reach.add(seen);
      Set<List<Integer>> sent = new HashSet<>();
      slabs
          .newRouter()
          .routeBuild(
              test.operands(test.build),
              reach,
              (row, slab) -> assertThat(sent.add(List.of(row, slab))).isTrue());
      for (Row probe : test.probes) {
        for (Row row : test.build) {
          if (test.matches(probe, row)) {
            assertThat(sent.contains(List.of(row.id, slabOf[probe.id])))
                .as("seed %d", seed)
                .isTrue();
          }
        }
      }
    }
  }

  /** A search that is quadratic on these would not end. */
  @Test
  void nestedInvertedAndEndlessIntervalsStayQuick() {
    int count = 300_000;
    List<Row> points = new ArrayList<>();
    List<Row> intervals = new ArrayList<>();
    intervals.add(new Row(0, 0, Long.MIN_VALUE, null, State.PLAIN));
    for (int id = 0; id < count; id++) {
      points.add(new Row(id, 0, 3L * count + id, 3L * count + id, State.PLAIN));
      intervals.add(new Row(id + 1, 0, (long) id, 2L * count - 3L * id, State.PLAIN));
    }
    Inequality.Term closed = new Inequality.Term(KeyPart.Kind.LONG, false);
    List<Inequality> within =
        List.of(
            new Inequality(Direction.AT_MOST, 0, closed, closed),
            new Inequality(
                Direction.AT_LEAST, 0, closed, new Inequality.Term(KeyPart.Kind.LONG, true)));
    for (Method method : Method.values()) {
      Case test =
          new Case(
              0,
              new RangeSpec(JoinKind.INNER, method, List.of(), within),
              points,
              intervals,
              false);
      TestWorkspace workspace = new TestWorkspace(4096, Long.MAX_VALUE);
      IndexJoin join =
          new IndexJoin(
              test.spec, test.input(points), test.input(intervals), test.conditions(), workspace);
      assertThat(test.drain(join)).hasSize(count);
    }
  }

  private record Case(
      int seed, RangeSpec spec, List<Row> probes, List<Row> build, boolean hasRest) {
    static Case general(int seed) {
      Random random = new Random(seed * 7919L);
      KeyPart.Kind kind = random.nextInt(4) == 0 ? KeyPart.Kind.BYTES : KeyPart.Kind.LONG;
      List<Inequality> inequalities = new ArrayList<>();
      for (int axis = random.nextInt(6) == 0 ? 1 : 0; axis < 2; axis++) {
        Direction direction = random.nextBoolean() ? Direction.AT_MOST : Direction.AT_LEAST;
        int strict = (direction == Direction.AT_MOST ? -1 : 1) * random.nextInt(2);
        inequalities.add(
            new Inequality(
                direction,
                kind == KeyPart.Kind.BYTES || random.nextBoolean() ? strict : random.nextInt(9) - 4,
                new Inequality.Term(kind, random.nextInt(6) == 0),
                new Inequality.Term(kind, random.nextInt(6) == 0)));
      }
      RangeSpec spec =
          new RangeSpec(
              List.of(JoinKind.values()).get(random.nextInt(JoinKind.values().length)),
              inequalities.size() == 2 && random.nextBoolean() ? Method.IEJOIN : Method.INDEX,
              random.nextBoolean() ? List.of(KeyPart.Kind.INT) : List.of(),
              inequalities);
      int spread = 1 << random.nextInt(12);
      return new Case(
          seed,
          spec,
          rows(random, spread, random.nextBoolean(), random.nextInt(4) == 0),
          rows(random, spread, random.nextBoolean(), random.nextInt(4) == 0),
          random.nextBoolean());
    }

    static Case band(int seed) {
      Random random = new Random(seed * 7919L);
      Inequality.Term term = new Inequality.Term(KeyPart.Kind.LONG, false);
      List<JoinKind> kinds =
          Stream.of(JoinKind.values()).filter(kind -> kind != JoinKind.FULL).toList();
      RangeSpec spec =
          new RangeSpec(
              kinds.get(random.nextInt(kinds.size())),
              Method.INDEX,
              List.of(),
              List.of(
                  new Inequality(Direction.AT_MOST, random.nextInt(12) - 3, term, term),
                  new Inequality(Direction.AT_LEAST, 3 - random.nextInt(12), term, term)));
      int spread = 1 << random.nextInt(12);
      return new Case(
          seed,
          spec,
          ordered(rows(random, spread, random.nextBoolean(), false)),
          ordered(rows(random, spread, true, false)),
          random.nextBoolean());
    }

    private static List<Row> rows(Random random, int spread, boolean points, boolean unknowns) {
      List<Row> rows = new ArrayList<>();
      for (int id = 0, count = random.nextInt(1 << random.nextInt(9)); id < count; id++) {
        Long first = value(random, spread);
        int dice = random.nextInt(20);
        State state =
            dice == 0 ? State.EXCLUDED : dice == 1 && unknowns ? State.UNKNOWN : State.PLAIN;
        rows.add(
            new Row(id, random.nextInt(3), first, points ? first : value(random, spread), state));
      }
      return rows;
    }

    private static @Nullable Long value(Random random, int spread) {
      return switch (random.nextInt(30)) {
        case 0 -> null;
        case 1 -> Long.MIN_VALUE + random.nextInt(3);
        case 2 -> Long.MAX_VALUE - random.nextInt(3);
        default -> (long) random.nextInt(spread) - spread / 2;
      };
    }

    private static List<Row> ordered(List<Row> rows) {
      List<Row> sorted =
          rows.stream()
              .sorted(Comparator.comparing(Row::second, Comparator.nullsFirst(Long::compare)))
              .toList();
      return IntStream.range(0, rows.size())
          .mapToObj(id ->
              new Row(id, 0, sorted.get(id).first, sorted.get(id).second, sorted.get(id).state))
          .toList();
    }

    TestWorkspace workspace() {
      long[] limits = {0, 5000, Long.MAX_VALUE, Long.MAX_VALUE};
      return new TestWorkspace(
          BATCH_SIZES[seed % BATCH_SIZES.length], limits[seed % limits.length]);
    }

    boolean matches(Row probe, Row row) {
      return probe.state != State.EXCLUDED
          && row.state != State.EXCLUDED
          && (spec.keys().isEmpty() || probe.key == row.key)
          && whole(probe, row);
    }

    private boolean whole(Row probe, Row row) {
      if (probe.state == State.UNKNOWN || row.state == State.UNKNOWN) {
        Row other = probe.state == State.UNKNOWN ? row : probe;
        return other.first != null && other.second != null && (probe.id + row.id) % 2 == 0;
      }
      return IntStream.range(0, spec.inequalities().size())
              .allMatch(
                  axis -> holds(spec.inequalities().get(axis), probe.term(axis), row.term(axis)))
          && (!hasRest || rest(probe, row));
    }

    private static boolean rest(Row probe, Row row) {
      return (31 * probe.id + row.id) % (1 + probe.id % 23) == 0;
    }

    private static boolean holds(
        Inequality inequality, @Nullable Long probe, @Nullable Long build) {
      if (probe == null || build == null) {
        return (probe == null && inequality.probe().open())
            || (build == null && inequality.build().open());
      }
      int order =
          BigInteger.valueOf(build)
              .compareTo(BigInteger.valueOf(probe).add(BigInteger.valueOf(inequality.offset())));
      return inequality.direction() == Direction.AT_MOST ? order <= 0 : order >= 0;
    }

    Conditions conditions() {
      return new Conditions(hasRest ? condition(Case::rest) : null, () -> condition(this::whole));
    }

    private JoinCondition condition(BiPredicate<Row, Row> test) {
      IntVector lefts = new IntVector();
      IntVector rights = new IntVector();
      return new JoinCondition() {
        @Override
        public void bind(Columns left, Selection leftRows, Columns right, Selection rightRows) {
          lefts.clear();
          rights.clear();
          left.gather(0, leftRows, lefts);
          right.gather(0, rightRows, rights);
        }

        @Override
        public boolean test(int left, int right) {
          return test.test(probes.get(lefts.get(left)), build.get(rights.get(right)));
        }
      };
    }

    /** The rows as one column of ids, in chunks of random sizes. */
    IndexJoin.Input input(List<Row> rows) {
      Random random = new Random(seed);
      RowSource source =
          new RowSource() {
            private int next;

            @Override
            public @Nullable Rows next() {
              IntVector ids = new IntVector();
              for (int left = 1 + random.nextInt(100); left > 0 && next < rows.size(); left--) {
                ids.add(next++);
              }
              return ids.size() == 0 ? null : Rows.of(Columns.of(new Vector[] {ids}), ids.size());
            }

            @Override
            public void close() {}
          };
      Operands.Reader reader =
          (columns, from, to) -> {
            IntVector ids = new IntVector();
            columns.gather(0, Selection.range(from, to - from), ids);
            return operands(
                IntStream.range(0, to - from).mapToObj(i -> rows.get(ids.get(i))).toList());
          };
      return new IndexJoin.Input(
          source, new RangeSide(List.of(Layout.INT), () -> reader), seed % 3 * 50L);
    }

    Operands operands(List<Row> rows) {
      IntVector keys = new IntVector();
      BitSet excluded = new BitSet();
      BitSet unknown = new BitSet();
      for (Row row : rows) {
        excluded.set(keys.size(), row.state == State.EXCLUDED);
        unknown.set(keys.size(), row.state == State.UNKNOWN);
        keys.add(row.key);
      }
      Vector[] terms =
          IntStream.range(0, spec.inequalities().size())
              .mapToObj(axis -> terms(rows, axis))
              .toArray(Vector[]::new);
      Vector[] keyColumns = spec.keys().isEmpty() ? new Vector[0] : new Vector[] {keys};
      return new Operands(rows.size(), keyColumns, terms, excluded, unknown);
    }

    private Vector terms(List<Row> rows, int axis) {
      boolean isBytes = spec.inequalities().get(axis).build().kind() == KeyPart.Kind.BYTES;
      Vector terms = isBytes ? new BytesVector() : new LongVector();
      for (Row row : rows) {
        Long value = row.term(axis);
        if (value == null) {
          terms.appendNulls(1);
        } else if (terms instanceof BytesVector strings) {
          byte[] bytes = new byte[2 * Long.BYTES];
          BytesVector.putWord(bytes, Long.BYTES, value ^ Long.MIN_VALUE);
          strings.add(bytes);
        } else {
          ((LongVector) terms).add(value);
        }
      }
      return terms;
    }

    void check(RowSource join, TestWorkspace workspace) {
      List<String> actual = drain(join);
      List<String> expected = nestedLoop();
      Collections.sort(actual);
      Collections.sort(expected);
      assertThat(actual).as("seed %d: %s", seed, spec).isEqualTo(expected);
      assertThat(workspace.reserved).isZero();
      assertThat(workspace.openFiles).isZero();
    }

    List<String> drain(RowSource join) {
      List<String> found = new ArrayList<>();
      boolean hasSecond = spec.kind().emitsPairs() || spec.kind() == JoinKind.EXISTENCE;
      try (join) {
        for (Rows rows = join.next(); rows != null; rows = join.next()) {
          IntVector lefts = new IntVector();
          IntVector rights = new IntVector();
          rows.gather(0, Selection.range(0, rows.size()), lefts);
          if (hasSecond) {
            rows.gather(1, Selection.range(0, rows.size()), rights);
          }
          for (int row = 0; row < rows.size(); row++) {
            found.add(text(lefts, row) + (hasSecond ? "," + text(rights, row) : ""));
          }
        }
      }
      return found;
    }

    private static String text(IntVector ids, int row) {
      return ids.isNull(row) ? "-" : Integer.toString(ids.get(row));
    }

    private List<String> nestedLoop() {
      List<String> rows = new ArrayList<>();
      Set<Row> unmatched = new HashSet<>(build);
      for (Row probe : probes) {
        List<Row> partners = build.stream().filter(row -> matches(probe, row)).toList();
        partners.forEach(unmatched::remove);
        if (spec.kind().emitsPairs()) {
          partners.forEach(row -> rows.add(probe.id + "," + row.id));
          if (partners.isEmpty() && spec.kind() != JoinKind.INNER) {
            rows.add(probe.id + ",-");
          }
        } else if (spec.kind() == JoinKind.EXISTENCE) {
          rows.add(probe.id + (partners.isEmpty() ? ",0" : ",1"));
        } else if (partners.isEmpty() == (spec.kind() == JoinKind.ANTI)) {
          rows.add(Integer.toString(probe.id));
        }
      }
      if (spec.kind() == JoinKind.FULL) {
        unmatched.forEach(row -> rows.add("-," + row.id));
      }
      return rows;
    }
  }
}
