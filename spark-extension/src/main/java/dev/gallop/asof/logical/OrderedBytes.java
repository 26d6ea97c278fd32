package dev.gallop.asof.logical;

import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.sql.FieldWriter;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkVersion;
import dev.gallop.datasource.sql.ValueType;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A struct or an array as bytes that compare as it does, so that it can be a key. Every value
 * starts with a byte that is zero for null, and a zero ends each string and array.
 */
public final class OrderedBytes extends ExpressionNode implements CodegenFallback, Serializable {
  private static final long serialVersionUID = 1L;

  /** Writes a field or an element that is not null. */
  private interface Writer {
    void write(Object value, ByteArrayOutputStream out);
  }

  private final Expression child;

  /** It has buffers, so {@link #eval} takes a lock. */
  private transient @Nullable Writer writer;

  public OrderedBytes(Expression child) {
    this.child = child;
  }

  /** Whether {@link #sortable} takes values of a type. */
  public static boolean canOrder(DataType type) {
    if (type instanceof StructType struct) {
      return struct.nonEmpty()
          && Arrays.stream(struct.fields()).allMatch(field -> canOrder(field.dataType()));
    } else if (type instanceof ArrayType array) {
      return canOrder(array.elementType());
    } else if (type instanceof UserDefinedType<?> custom) {
      return canOrder(custom.sqlType());
    }
    return type instanceof NullType || ValueType.of(type) != ValueType.OPAQUE;
  }

  /** A form of a key that Gallop's key encoding orders as Spark orders the key. */
  static Expression sortable(Expression key) {
    return ValueType.of(key.dataType()) == ValueType.OPAQUE
        ? new OrderedBytes(key)
        : SparkVersion.withoutCollation(key);
  }

  @Override
  public synchronized @Nullable Object eval(InternalRow row) {
    Object value = child.eval(row);
    if (value == null) {
      return null;
    }
    if (writer == null) {
      writer = writerOf(child.dataType());
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    writer.write(value, out);
    return out.toByteArray();
  }

  private static Writer writerOf(DataType type) {
    if (type instanceof UserDefinedType<?> custom) {
      return writerOf(custom.sqlType());
    } else if (type instanceof StructType struct) {
      List<Writer> fields =
          Arrays.stream(struct.fields()).map(f -> writerOf(f.dataType())).toList();
      return (value, out) -> {
        for (int i = 0; i < fields.size(); i++) {
          writePart(fields.get(i), (InternalRow) value, i, struct.apply(i).dataType(), out);
        }
      };
    } else if (type instanceof ArrayType array) {
      Writer element = writerOf(array.elementType());
      return (value, out) -> {
        for (int i = 0; i < ((ArrayData) value).numElements(); i++) {
          out.write(1);
          writePart(element, (ArrayData) value, i, array.elementType(), out);
        }
        out.write(0);
      };
    }
    return type instanceof NullType ? (value, out) -> {} : leafWriter(type);
  }

  private static void writePart(
      Writer writer,
      SpecializedGetters whole,
      int index,
      DataType type,
      ByteArrayOutputStream out) {
    out.write(whole.isNullAt(index) ? 0 : 1);
    if (!whole.isNullAt(index)) {
      writer.write(whole.get(index, type), out);
    }
  }

  private static Writer leafWriter(DataType type) {
    Expression key = SparkVersion.withoutCollation(new BoundReference(0, type, false));
    ValueType stored = ValueType.of(key.dataType());
    FieldWriter field = new FieldWriter(0, key.dataType());
    Vector vector = stored.layout().newVector();
    LongVector ordinals = new LongVector();
    GenericInternalRow row = new GenericInternalRow(1);
    return (value, out) -> {
      row.update(0, value);
      row.update(0, key.eval(row));
      vector.clear();
      field.write(row, vector);
      if (vector instanceof BytesVector bytes) {
        for (byte next : bytes.copyOf(0)) {
          out.write(1);
          out.write(next);
        }
        out.write(0);
      } else {
        byte[] word = new byte[Long.BYTES];
        BytesVector.putWord(
            word, 0, stored.keyKind().ordinalsOf(vector, ordinals)[0] ^ Long.MIN_VALUE);
        out.writeBytes(word);
      }
    };
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    return CodegenFallback.super.doGenCode(context, code);
  }

  @Override
  public boolean nullable() {
    return child.nullable();
  }

  @Override
  public DataType dataType() {
    return DataTypes.BinaryType;
  }

  @Override
  public Seq<Expression> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  Expression withChild(Expression newChild) {
    return new OrderedBytes(newChild);
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return child;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof OrderedBytes;
  }

  // Spark's own hash code is over the child.
  @SuppressWarnings("EqualsHashCode")
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OrderedBytes bytes && child.equals(bytes.child);
  }
}
