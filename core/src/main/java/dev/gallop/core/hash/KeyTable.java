package dev.gallop.core.hash;

import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives equal keys the same id. Ids count from zero, and a key that is new takes the next one. A
 * null is a value like any other, and numbers are equal as {@link KeyPart.Kind} says. With no
 * columns, all rows have one key.
 *
 * <p>Once nothing more is added, any number of threads may read the table, each through a {@link
 * Lookup} of its own.
 */
public final class KeyTable {
  public static final int MISSING = -1;

  private static final int UNKNOWN = -2;

  /** If nearly all of this many rows have new keys, room is made for the rest at once. */
  private static final int SAMPLE_ROWS = 512;

  private final List<Column> columns;

  /** Entry {@code i} numbers the pairs of an id of the columns up to {@code i} and of the next. */
  private final List<PairIds> prefixes = new ArrayList<>();

  private enum Access {
    FIND,
    ADD,
    ADD_LASTING
  }

  public KeyTable(List<KeyPart.Kind> kinds) {
    this.columns = kinds.stream().map(Column::new).toList();
    for (int column = 1; column < kinds.size(); column++) {
      prefixes.add(new PairIds());
    }
  }

  /** How many ids there are. */
  public int size() {
    return columns.isEmpty() ? 1 : sizeUpTo(columns.size() - 1);
  }

  private int sizeUpTo(int column) {
    return column == 0 ? columns.get(0).size() : prefixes.get(column - 1).size();
  }

  public long byteSize() {
    long bytes = 0;
    for (Column column : columns) {
      bytes += column.numbers.byteSize() + column.strings.byteSize();
    }
    return bytes + prefixes.stream().mapToLong(PairIds::byteSize).sum();
  }

  /** Makes room for this many keys at once, so that the table need not grow step by step. */
  public void expect(int keys) {
    if (!prefixes.isEmpty()) {
      prefixes.get(prefixes.size() - 1).expect(keys);
    } else if (columns.size() == 1 && columns.get(0).kind != KeyPart.Kind.BYTES) {
      columns.get(0).numbers.expect(keys);
    }
  }

  /** For a table of one column of bytes, the value of each id. */
  public BytesVector strings() {
    return columns.get(0).strings.values;
  }

  public Lookup newLookup() {
    return new Lookup();
  }

  /** One thread's access to the table. Results are valid until its next call. */
  public final class Lookup {
    private final List<ColumnLookup> lookups = columns.stream().map(ColumnLookup::new).toList();
    private final IntVector ids = new IntVector();
    private final IntVector nextIds = new IntVector();
    private final LongVector packed = new LongVector();

    private Lookup() {}

    /** The id of each of the first {@code rows} rows, adding the keys that are new. */
    public int[] add(Vector[] keys, int rows) {
      return idsOf(keys, rows, Access.ADD);
    }

    /** The same for vectors that will never change, so that the table need not copy strings. */
    public int[] addLasting(Vector[] keys, int rows) {
      return idsOf(keys, rows, Access.ADD_LASTING);
    }

    /** The id of each of the first {@code rows} rows, or {@link #MISSING}. */
    public int[] find(Vector[] keys, int rows) {
      return idsOf(keys, rows, Access.FIND);
    }

    private int[] idsOf(Vector[] keys, int rows, Access access) {
      int[] result = ids.resize(rows);
      if (keys.length == 0) {
        Arrays.fill(result, 0, rows, 0);
        return result;
      }
      lookups.get(0).idsOf(keys[0], rows, access, result);
      for (int column = 1; column < keys.length; column++) {
        int[] next = nextIds.resize(rows);
        lookups.get(column).idsOf(keys[column], rows, access, next);
        PairIds pairs = prefixes.get(column - 1);
        if (access == Access.FIND) {
          pairs.findAll(result, next, rows, packed);
        } else {
          pairs.addAll(result, sizeUpTo(column - 1), next, columns.get(column).size(), rows);
        }
      }
      return result;
    }
  }

  private static final class Column {
    final KeyPart.Kind kind;
    final LongIds numbers = new LongIds();
    final BytesIds strings = new BytesIds();

    Column(KeyPart.Kind kind) {
      this.kind = kind;
    }

    int size() {
      return numbers.size() + strings.values.size();
    }

    int idOfNull(boolean adding) {
      return kind == KeyPart.Kind.BYTES ? strings.idOfNull(adding) : numbers.idOfNull(adding);
    }

    int idOf(BytesVector values, int row, boolean adding) {
      return adding ? strings.add(values, row) : strings.find(values, row);
    }
  }

  /** Looks each entry of a dictionary up once, for as long as the dictionary stays the same. */
  private static final class ColumnLookup {
    private final Column column;
    private final LongVector ordinals = new LongVector();
    private final IntVector candidates = new IntVector();
    private @Nullable Vector dictionary;
    private int[] entryIds = new int[0];
    private int sizeWhenCached;
    private boolean cachedMissing;

    ColumnLookup(Column column) {
      this.column = column;
    }

    void idsOf(Vector keys, int rows, Access access, int[] out) {
      boolean[] nulls = keys.nulls();
      boolean adding = access != Access.FIND;
      Vector entries = keys.dictionary();
      if (entries != null && entries.size() == 1 && nulls == null && rows > 0) {
        // Such as a partition directory's value.
        idsOf(entries, 1, adding ? Access.ADD : Access.FIND, out);
        Arrays.fill(out, 1, rows, out[0]);
      } else if (!(keys instanceof BytesVector strings)) {
        idsOfNumbers(column.kind.ordinalsOf(keys, ordinals), nulls, rows, adding, out);
      } else if (entries instanceof BytesVector words) {
        idsOfEntries(words, strings.ids(), nulls, rows, adding, out);
      } else if (adding) {
        column.strings.addAll(strings, rows, access == Access.ADD_LASTING, out, candidates);
      } else {
        column.strings.findAll(strings, rows, out, candidates);
      }
    }

    private void idsOfNumbers(
        long[] values, boolean @Nullable [] nulls, int rows, boolean adding, int[] out) {
      LongIds numbers = column.numbers;
      if (!adding && nulls == null) {
        numbers.findAll(values, rows, out);
        return;
      }
      int before = numbers.size();
      for (int row = 0; row < rows; row++) {
        if (row == SAMPLE_ROWS && numbers.size() - before > SAMPLE_ROWS - SAMPLE_ROWS / 8) {
          numbers.expect(before + rows);
        }
        if (nulls != null && nulls[row]) {
          out[row] = column.idOfNull(adding);
        } else {
          out[row] = adding ? numbers.add(values[row]) : numbers.find(values[row]);
        }
      }
    }

    private void idsOfEntries(
        BytesVector entries,
        int[] picks,
        boolean @Nullable [] nulls,
        int rows,
        boolean adding,
        int[] out) {
      if (entries != dictionary || (cachedMissing && (adding || sizeWhenCached != column.size()))) {
        dictionary = entries;
        entryIds = new int[entries.size()];
        Arrays.fill(entryIds, UNKNOWN);
        cachedMissing = false;
      }
      int[] known = entryIds;
      for (int row = 0; row < rows; row++) {
        int id = nulls != null && nulls[row] ? column.idOfNull(adding) : known[picks[row]];
        if (id == UNKNOWN) {
          id = column.idOf(entries, picks[row], adding);
          known[picks[row]] = id;
          cachedMissing |= id == MISSING;
        }
        out[row] = id;
      }
      sizeWhenCached = column.size();
    }
  }
}
