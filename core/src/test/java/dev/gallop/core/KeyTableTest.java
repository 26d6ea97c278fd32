package dev.gallop.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** The key table against a map. */
final class KeyTableTest {
  private static final int NULL = -1;

  @Property(tries = 600, seed = "1", shrinking = ShrinkingMode.OFF)
  void numbersKeysInTheOrderThatTheyCome(@ForAll long seed) {
    Random random = new Random(seed);
    List<KeyPart.Kind> kinds =
        Stream.generate(() -> random.nextBoolean() ? KeyPart.Kind.BYTES : KeyPart.Kind.LONG)
            .limit(1 + random.nextInt(3))
            .toList();
    KeyTable table = new KeyTable(kinds);
    KeyTable.Lookup lookup = table.newLookup();
    Map<List<Integer>, Integer> expected = new HashMap<>();
    for (int batch = 0; batch < 8; batch++) {
      int rows = List.of(0, 1, 20, 700).get(random.nextInt(4));
      List<int[]> columns = new ArrayList<>();
      Vector[] keys = new Vector[kinds.size()];
      for (KeyPart.Kind kind : kinds) {
        int distinct = List.of(1, 1, 3, 2000).get(random.nextInt(4));
        int[] values = random.ints(rows, random.nextInt(4) == 0 ? NULL : 0, distinct).toArray();
        keys[columns.size()] =
            random.nextBoolean() ? flat(kind, values) : encoded(kind, values, distinct);
        columns.add(values);
      }
      int access = random.nextInt(3);
      int[] ids =
          switch (access) {
            case 0 -> lookup.find(keys, rows);
            case 1 -> lookup.add(keys, rows);
            default -> lookup.addLasting(keys, rows);
          };
      int[] wanted = new int[rows];
      for (int row = 0; row < rows; row++) {
        List<Integer> key = keyAt(columns, row);
        if (access > 0) {
          expected.putIfAbsent(key, expected.size());
        }
        wanted[row] = expected.getOrDefault(key, KeyTable.MISSING);
      }
      assertThat(Arrays.copyOf(ids, rows)).isEqualTo(wanted);
      assertThat(table.size()).isEqualTo(expected.size());
      for (Vector key : keys) {
        if (access < 2 && key instanceof BytesVector strings && key.dictionary() == null) {
          // As a reader does when it uses the vector again.
          Arrays.fill(strings.data(), (byte) 0);
        }
      }
    }
  }

  private static List<Integer> keyAt(List<int[]> columns, int row) {
    return columns.stream().map(values -> values[row]).toList();
  }

  private static Vector flat(KeyPart.Kind kind, int[] values) {
    Vector vector = kind.layout().newVector();
    for (int value : values) {
      if (value == NULL) {
        vector.appendNulls(1);
      } else if (vector instanceof BytesVector strings) {
        strings.add((value == 0 ? "" : "x".repeat(value % 40) + value).getBytes(UTF_8));
      } else {
        ((LongVector) vector).add(value);
      }
    }
    return vector;
  }

  private static Vector encoded(KeyPart.Kind kind, int[] values, int distinct) {
    Vector vector = kind.layout().newVector();
    int[] ids = vector.extendIds(flat(kind, IntStream.range(0, distinct).toArray()), values.length);
    for (int row = 0; row < values.length; row++) {
      ids[row] = Math.max(0, values[row]);
      if (values[row] == NULL) {
        vector.setNull(row);
      }
    }
    return vector;
  }
}
