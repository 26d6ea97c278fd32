package dev.gallop.datasource.sql;

import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.Layout;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.UserDefinedType;

/** How a vector holds the values of a Spark type. */
public enum ValueType {
  BOOLEAN(KeyPart.Kind.INT),
  BYTE(KeyPart.Kind.INT),
  SHORT(KeyPart.Kind.INT),
  INT(KeyPart.Kind.INT),
  FLOAT(KeyPart.Kind.FLOAT),
  LONG(KeyPart.Kind.LONG),
  DOUBLE(KeyPart.Kind.DOUBLE),
  /** The unscaled value. */
  SHORT_DECIMAL(KeyPart.Kind.LONG),
  /** See {@link LongDecimals}. */
  LONG_DECIMAL(KeyPart.Kind.BYTES),
  STRING(KeyPart.Kind.BYTES),
  BINARY(KeyPart.Kind.BYTES),
  /** Any other type, as an {@code UnsafeRow} of one field. It cannot be a key. */
  OPAQUE(KeyPart.Kind.BYTES);

  private final KeyPart.Kind keyKind;

  ValueType(KeyPart.Kind keyKind) {
    this.keyKind = keyKind;
  }

  public static ValueType of(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.precision() <= Decimal.MAX_LONG_DIGITS() ? SHORT_DECIMAL : LONG_DECIMAL;
    }
    if (type instanceof UserDefinedType<?>) {
      return OPAQUE;
    }
    return switch (CodeGenerator.javaType(type)) {
      case "boolean" -> BOOLEAN;
      case "byte" -> BYTE;
      case "short" -> SHORT;
      case "int" -> INT;
      case "float" -> FLOAT;
      case "long" -> LONG;
      case "double" -> DOUBLE;
      case "UTF8String" -> STRING;
      case "byte[]" -> BINARY;
      default -> OPAQUE;
    };
  }

  public static List<Layout> layouts(List<DataType> types) {
    return types.stream().map(type -> of(type).layout()).toList();
  }

  public KeyPart.Kind keyKind() {
    return keyKind;
  }

  public Layout layout() {
    return keyKind.layout();
  }
}
