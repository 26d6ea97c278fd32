package dev.gallop.bench;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF3;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * TPC-H's generator in SQL: {@code dbgen_orders(scaleFactor, part, parts)} gives one part of that
 * table, counting from 0, as an array of rows.
 */
final class TpchFunctions {
  private TpchFunctions() {}

  static void register(SparkSession spark) {
    for (TpchTable<?> table : TpchTable.getTables()) {
      StructType schema = new StructType();
      for (TpchColumn<?> column : table.getColumns()) {
        schema = schema.add(column.getColumnName(), type(column));
      }
      // Tasks are sent the name, since the table is not serializable.
      String name = table.getTableName();
      UDF3<Double, Long, Integer, List<Row>> generate =
          (scaleFactor, part, parts) ->
              rows(TpchTable.getTable(name), scaleFactor, Math.toIntExact(part), parts);
      spark.udf().register("dbgen_" + name, generate, DataTypes.createArrayType(schema));
    }
  }

  private static <E extends TpchEntity> List<Row> rows(
      TpchTable<E> table, double scaleFactor, int part, int parts) {
    List<TpchColumn<E>> columns = table.getColumns();
    List<Row> rows = new ArrayList<>();
    for (E entity : table.createGenerator(scaleFactor, part + 1, parts)) {
      rows.add(RowFactory.create(columns.stream().map(column -> value(column, entity)).toArray()));
    }
    return rows;
  }

  private static DataType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.LongType;
      case INTEGER -> DataTypes.IntegerType;
      case DATE -> DataTypes.DateType;
      // The generator's doubles are the specification's decimals.
      case DOUBLE -> DataTypes.createDecimalType(15, 2);
      case VARCHAR -> DataTypes.StringType;
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(100 * column.getDouble(entity)), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}
