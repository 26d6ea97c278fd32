package dev.gallop.datasource.sql;

import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Shows a vector to Spark, with no copy. Opaque values can be read only as binary. */
public final class FlatColumnVector extends ColumnVector {
  /** The entries of a larger dictionary repeat too seldom to be worth keeping as objects. */
  private static final int MAX_KEPT_ENTRIES = 4096;

  private Vector vector = new IntVector();
  private boolean @Nullable [] nulls;
  private int[] ints = new int[0];
  private long[] longs = new long[0];
  private BytesVector bytes = new BytesVector();

  /** The strings of the last dictionary shown, each made when a row first needs it. */
  private @Nullable UTF8String[] entries = new UTF8String[0];

  private @Nullable Vector entriesOf;
  private int @Nullable [] ids;

  public FlatColumnVector(DataType type) {
    super(type);
  }

  /** Shows the vector as it is now. Call it again after the vector changes. */
  public void show(Vector shown) {
    vector = shown;
    nulls = shown.nulls();
    if (shown instanceof IntVector intVector) {
      ints = intVector.values();
    } else if (shown instanceof LongVector longVector) {
      longs = longVector.values();
    } else {
      bytes = (BytesVector) shown;
      Vector dictionary = shown.dictionary();
      boolean keepsEntries = dictionary != null && dictionary.size() <= MAX_KEPT_ENTRIES;
      if (dictionary != null && keepsEntries && dictionary != entriesOf) {
        entriesOf = dictionary;
        entries = new UTF8String[dictionary.size()];
      }
      ids = keepsEntries ? shown.ids() : null;
    }
  }

  public Vector shown() {
    return vector;
  }

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    return nulls != null
        ? (int) IntStream.range(0, vector.size()).filter(vector::isNull).count()
        : 0;
  }

  @Override
  public boolean isNullAt(int row) {
    return nulls != null && nulls[row];
  }

  @Override
  public boolean getBoolean(int row) {
    return ints[row] != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) ints[row];
  }

  @Override
  public short getShort(int row) {
    return (short) ints[row];
  }

  @Override
  public int getInt(int row) {
    return ints[row];
  }

  @Override
  public long getLong(int row) {
    return longs[row];
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat(ints[row]);
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(longs[row]);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return precision <= Decimal.MAX_LONG_DIGITS()
        ? Decimal.createUnsafe(longs[row], precision, scale)
        : LongDecimals.get(bytes, row, precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    if (ids == null) {
      return UTF8String.fromBytes(bytes.data(), bytes.start(row), bytes.length(row));
    }
    UTF8String entry = entries[ids[row]];
    if (entry == null) {
      // Spark hashes a string without copying it only if it has an array to itself.
      entry = UTF8String.fromBytes(bytes.copyOf(row));
      entries[ids[row]] = entry;
    }
    return entry;
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : bytes.copyOf(row);
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw notFlat();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw notFlat();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw notFlat();
  }

  @Override
  public void close() {}

  private UnsupportedOperationException notFlat() {
    return new UnsupportedOperationException("Not a flat type: " + dataType());
  }
}
