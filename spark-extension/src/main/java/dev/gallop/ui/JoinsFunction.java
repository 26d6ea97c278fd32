package dev.gallop.ui;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table function {@code gallop_joins()}: a row for each join, under the names that the JSON
 * has. It gives only the calling session's queries, because SQL does not pass the UI's access
 * checks.
 */
final class JoinsFunction {
  static final String NAME = "gallop_joins";

  private static final Logger LOG = LoggerFactory.getLogger(JoinsFunction.class);
  private static final long MAX_WAIT_MS = 3000;
  private static final Map<Type, DataType> SCALARS =
      Map.of(
          boolean.class, DataTypes.BooleanType,
          int.class, DataTypes.IntegerType,
          long.class, DataTypes.LongType,
          Long.class, DataTypes.LongType);

  private JoinsFunction() {}

  static LogicalPlan call(List<Expression> arguments) {
    if (!arguments.isEmpty()) {
      throw new IllegalArgumentException(NAME + "() takes no arguments");
    }
    SparkSession session = SparkSession.active();
    QueryTracker tracker = QueryTracker.of(session.sparkContext());
    if (tracker == null) {
      throw new IllegalStateException("Gallop's listener did not start: see the driver's log");
    }
    try {
      session.sparkContext().listenerBus().waitUntilEmpty(MAX_WAIT_MS);
    } catch (TimeoutException e) {
      LOG.warn("Spark's listeners are behind, so {}() may lack the latest queries", NAME);
    }
    List<Row> rows = new ArrayList<>();
    for (QueryReport query : tracker.queriesOf(session)) {
      for (JoinReport join : query.joins()) {
        List<@Nullable Object> values = valuesOf(query);
        values.addAll(valuesOf(join));
        rows.add(RowFactory.create(values.toArray()));
      }
    }
    StructType schema =
        withFields(withFields(new StructType(), QueryReport.class), JoinReport.class);
    return session.createDataFrame(rows, schema).queryExecution().analyzed();
  }

  /** A query's joins become rows, and the picture is of no use in a table. */
  private static List<RecordComponent> columnsOf(Class<?> type) {
    return Arrays.stream(type.getRecordComponents())
        .filter(field -> !field.getName().equals("joins") && field.getType() != ZoneChart.class)
        .toList();
  }

  private static StructType withFields(StructType start, Class<?> type) {
    StructType schema = start;
    for (RecordComponent field : columnsOf(type)) {
      schema = schema.add(field.getName(), typeOf(field.getGenericType()));
    }
    return schema;
  }

  private static DataType typeOf(Type type) {
    if (type instanceof ParameterizedType list) {
      return DataTypes.createArrayType(typeOf(list.getActualTypeArguments()[0]));
    }
    return type instanceof Class<?> nested && nested.isRecord()
        ? withFields(new StructType(), nested)
        : SCALARS.getOrDefault(type, DataTypes.StringType);
  }

  private static List<@Nullable Object> valuesOf(Record record) {
    List<@Nullable Object> values = new ArrayList<>();
    for (RecordComponent field : columnsOf(record.getClass())) {
      try {
        values.add(toSql(field.getAccessor().invoke(record)));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("Cannot read " + field, e);
      }
    }
    return values;
  }

  private static @Nullable Object toSql(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(JoinsFunction::toSql).toArray();
    } else if (value instanceof Record record) {
      return RowFactory.create(valuesOf(record).toArray());
    }
    return value instanceof Enum<?> constant ? constant.name() : value;
  }
}
