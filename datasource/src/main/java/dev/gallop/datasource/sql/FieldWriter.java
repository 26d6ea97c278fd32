package dev.gallop.datasource.sql;

import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Appends one field of Spark rows to a vector. */
public final class FieldWriter {
  private final int ordinal;
  private final DataType type;
  private final ValueType valueType;
  private final @Nullable UnsafeProjection packer;

  public FieldWriter(int ordinal, DataType type) {
    this.ordinal = ordinal;
    this.type = type;
    this.valueType = ValueType.of(type);
    this.packer =
        valueType == ValueType.OPAQUE
            ? UnsafeProjection.create(Scala.seq(List.of(new BoundReference(ordinal, type, true))))
            : null;
  }

  public void write(InternalRow row, Vector out) {
    if (row.isNullAt(ordinal)) {
      out.appendNulls(1);
      return;
    }
    switch (valueType) {
      case BOOLEAN -> ((IntVector) out).add(row.getBoolean(ordinal) ? 1 : 0);
      case BYTE -> ((IntVector) out).add(row.getByte(ordinal));
      case SHORT -> ((IntVector) out).add(row.getShort(ordinal));
      case INT -> ((IntVector) out).add(row.getInt(ordinal));
      case FLOAT -> ((IntVector) out).add(Float.floatToRawIntBits(row.getFloat(ordinal)));
      case LONG -> ((LongVector) out).add(row.getLong(ordinal));
      case DOUBLE -> ((LongVector) out).add(Double.doubleToRawLongBits(row.getDouble(ordinal)));
      case SHORT_DECIMAL -> ((LongVector) out).add(decimal(row).toUnscaledLong());
      case LONG_DECIMAL -> {
        byte[] bytes = decimal(row).toJavaBigDecimal().unscaledValue().toByteArray();
        LongDecimals.add(bytes, 0, bytes.length, (BytesVector) out);
      }
      case STRING -> {
        UTF8String text = row.getUTF8String(ordinal);
        copy(text.getBaseObject(), text.getBaseOffset(), text.numBytes(), (BytesVector) out);
      }
      case BINARY -> ((BytesVector) out).add(row.getBinary(ordinal));
      case OPAQUE -> {
        UnsafeRow packed = Objects.requireNonNull(packer).apply(row);
        copy(
            packed.getBaseObject(),
            packed.getBaseOffset(),
            packed.getSizeInBytes(),
            (BytesVector) out);
      }
    }
  }

  private Decimal decimal(InternalRow row) {
    DecimalType decimal = (DecimalType) type;
    return row.getDecimal(ordinal, decimal.precision(), decimal.scale());
  }

  private static void copy(Object base, long offset, int length, BytesVector out) {
    int start = out.allocate(length);
    Platform.copyMemory(
        base, offset, out.data(), Platform.BYTE_ARRAY_OFFSET + (long) start, length);
    out.addSlice(start, length);
  }
}
