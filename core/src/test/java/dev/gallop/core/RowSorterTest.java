package dev.gallop.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.key.KeySorter;
import dev.gallop.core.shuffle.BlockRows;
import dev.gallop.core.shuffle.Router;
import dev.gallop.core.shuffle.Scatter;
import dev.gallop.core.sort.KeyedCursor;
import dev.gallop.core.sort.RowSorter;
import dev.gallop.core.sort.SortKey;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.jspecify.annotations.Nullable;

/** The row sorter and the scatter, against a sort of lists. */
final class RowSorterTest {
  private static final List<Layout> LAYOUTS = List.of(Layout.BYTES, Layout.LONG, Layout.INT);
  private static final Comparator<String> TEXT = Comparator.nullsFirst(Comparator.naturalOrder());
  private static final Comparator<Long> NUMBER = Comparator.nullsFirst(Comparator.naturalOrder());

  private record Row(@Nullable String text, @Nullable Long number, int id) {}

  @Property(tries = 400, seed = "1", shrinking = ShrinkingMode.OFF)
  void sortsInAnyMemory(@ForAll long seed) {
    Random random = new Random(seed);
    List<Row> rows = rows(random, random.nextInt(50) == 0 ? 80_000 : random.nextInt(900));
    List<Integer> columns =
        List.of(List.of(0), List.of(1), List.of(0, 1), List.of(1, 0)).get(random.nextInt(4));
    Comparator<Row> order =
        columns.stream()
            .map(column ->
                column == 0
                    ? Comparator.comparing(Row::text, TEXT)
                    : Comparator.comparing(Row::number, NUMBER))
            .reduce(Comparator::thenComparing)
            .orElseThrow();
    SortKey key =
        new SortKey(
            columns,
            columns.stream()
                .map(column -> column == 0 ? KeyPart.Kind.BYTES : KeyPart.Kind.LONG)
                .toList(),
            Collections.nCopies(columns.size(), KeyEncoder.NullAs.FIRST_NULL));
    TestWorkspace workspace =
        new TestWorkspace(
            1 + random.nextInt(300),
            rows.size() > 900 ? 1 << 30 : List.of(0, 9000, 1 << 30).get(random.nextInt(3)));
    RowSorter sorter = new RowSorter(LAYOUTS, key, workspace);

    List<Row> sorted =
        read(sorter.open(sorter.sort(source(rows, random), random.nextInt(100))).rows());

    assertThat(sorted).isSortedAccordingTo(order);
    assertThat(sorted.stream().sorted(Comparator.comparingInt(Row::id)).toList()).isEqualTo(rows);
    assertThat(workspace.reserved).isZero();
    assertThat(workspace.openFiles).isZero();
  }

  @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.OFF)
  void scattersEachRowToItsTasks(@ForAll long seed) {
    Random random = new Random(seed);
    List<Row> rows = rows(random, random.nextInt(2000));
    int count = 1 + random.nextInt(7);
    Router router =
        (input, numbers, tasks) -> {
          IntVector ids = new IntVector();
          input.gather(2, Selection.range(0, input.size()), ids);
          for (int row = 0; row < input.size(); row++) {
            for (int task = 0; task < ids.get(row) % (count + 1); task++) {
              numbers.add(row);
              tasks.add(task);
            }
          }
        };
    TestWorkspace workspace = new TestWorkspace(1 + random.nextInt(300), random.nextInt(2) << 20);
    List<List<Row>> received = Stream.<List<Row>>generate(ArrayList::new).limit(count).toList();

    Scatter scatter = new Scatter(source(rows, random), LAYOUTS, router, count, workspace);
    scatter
        .blocks()
        .forEach(block ->
            received
                .get(block.task())
                .addAll(read(new BlockRows(List.of(block.bytes()).iterator(), LAYOUTS))));

    for (int task = 0; task < count; task++) {
      int least = task;
      assertThat(received.get(task))
          .isEqualTo(rows.stream().filter(row -> row.id % (count + 1) > least).toList());
    }
    assertThat(workspace.reserved).isZero();
  }

  @Property(tries = 60, seed = "1", shrinking = ShrinkingMode.OFF)
  void sortsLargeRangesOfAnyShapeStably(@ForAll long seed) {
    Random random = new Random(seed);
    long[] masks = {
      -1L, random.nextLong(), -1L >>> random.nextInt(64), 0xFF00L << random.nextInt(48), 0
    };
    long first = masks[random.nextInt(4)];
    long second = masks[random.nextInt(5)];
    long[] words =
        random
            .longs(random.nextInt(200_000))
            .map(word -> word & (random.nextInt(9) == 0 ? first : second))
            .toArray();
    LongVector sorted = new LongVector();

    Selection order = new KeySorter().sort(words, words.length, sorted);

    assertThat(IntStream.range(0, words.length).filter(i -> words[order.get(i)] != sorted.get(i)))
        .isEmpty();
    assertThat(
            IntStream.range(1, words.length)
                .filter(i ->
                    sorted.get(i - 1) > sorted.get(i)
                        || (sorted.get(i - 1) == sorted.get(i)
                            && order.get(i - 1) >= order.get(i))))
        .isEmpty();
  }

  @Example
  void spilledRunsKeepTheirOrderBeyondTheRangesOfTheKeys() {
    Random random = new Random(1);
    List<Row> rows =
        IntStream.range(0, 500).mapToObj(id -> new Row("", random.nextLong(100), id)).toList();
    SortKey key =
        new SortKey(
            List.of(1, 2),
            List.of(KeyPart.Kind.LONG, KeyPart.Kind.INT),
            Collections.nCopies(2, KeyEncoder.NullAs.FIRST_NULL));
    RowSorter sorter = new RowSorter(LAYOUTS, key, new TestWorkspace(16, 0));
    sorter.sort(source(rows, random), 0);
    List<KeyPart> narrow =
        List.of(
            new KeyPart(KeyPart.Kind.LONG, 40, 60, false),
            new KeyPart(KeyPart.Kind.INT, 0, 9, false));

    assertThat(read(sorter.open(narrow).rows()))
        .hasSize(rows.size())
        .isSortedAccordingTo(Comparator.comparing(Row::number, NUMBER).thenComparingInt(Row::id));
  }

  @Example
  void aFalseReportOfOrderIsAnError() {
    SortKey key =
        new SortKey(List.of(1), List.of(KeyPart.Kind.LONG), List.of(KeyEncoder.NullAs.FIRST_NULL));
    RowSource rows = source(List.of(new Row("", 2L, 0), new Row("", 1L, 1)), new Random(0));
    Cursor cursor = new KeyedCursor(rows, key, List.of(KeyPart.Kind.LONG.anyValue()), target -> {});
    assertThatThrownBy(() -> read(cursor.rows()))
        .hasMessageContaining("in order of the join's keys, but they are not");
  }

  private static List<Row> rows(Random random, int count) {
    int distinct = List.of(1, 20, 100_000).get(random.nextInt(3));
    int shift = List.of(0, 30, 60).get(random.nextInt(3));
    int nullOdds = random.nextBoolean() ? 7 : Integer.MAX_VALUE;
    String prefix = random.nextBoolean() ? "" : "a long common prefix";
    return IntStream.range(0, count)
        .mapToObj(id ->
            new Row(
                random.nextInt(nullOdds) == 0 ? null : prefix + random.nextInt(distinct),
                random.nextInt(nullOdds) == 0 ? null : random.nextLong() >> shift,
                id))
        .toList();
  }

  /** Batches of any size, whose strings have a dictionary of their own or none. */
  private static RowSource source(List<Row> rows, Random random) {
    int encodings = random.nextInt(3);
    return new RowSource() {
      private int position;

      @Override
      public @Nullable Rows next() {
        int count = Math.min(1 + random.nextInt(1 + rows.size() / 40), rows.size() - position);
        Vector[] columns = Layout.newVectors(LAYOUTS);
        for (Row row : rows.subList(position, position + count)) {
          if (row.text == null) {
            columns[0].appendNulls(1);
          } else {
            ((BytesVector) columns[0]).add(row.text.getBytes(UTF_8));
          }
          if (row.number == null) {
            columns[1].appendNulls(1);
          } else {
            ((LongVector) columns[1]).add(row.number);
          }
          ((IntVector) columns[2]).add(row.id);
        }
        position += count;
        if (count > 0 && encodings + random.nextInt(2) >= 2) {
          Vector encoded = new BytesVector();
          Arrays.setAll(encoded.extendIds(columns[0], count), row -> row);
          encoded.copyNulls(columns[0]);
          columns[0] = encoded;
        }
        return count == 0 ? null : Rows.of(Columns.of(columns), count);
      }

      @Override
      public void close() {}
    };
  }

  private static List<Row> read(RowSource source) {
    List<Row> result = new ArrayList<>();
    try (source) {
      for (Rows rows = source.next(); rows != null; rows = source.next()) {
        Vector[] columns = Layout.newVectors(LAYOUTS);
        for (int column = 0; column < columns.length; column++) {
          rows.gather(column, Selection.range(0, rows.size()), columns[column]);
        }
        for (int row = 0; row < rows.size(); row++) {
          result.add(
              new Row(
                  columns[0].isNull(row)
                      ? null
                      : new String(((BytesVector) columns[0]).copyOf(row), UTF_8),
                  columns[1].isNull(row) ? null : ((LongVector) columns[1]).get(row),
                  ((IntVector) columns[2]).get(row)));
        }
      }
    }
    return result;
  }
}
