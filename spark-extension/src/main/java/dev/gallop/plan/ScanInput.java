package dev.gallop.plan;

import dev.gallop.datasource.bounds.TableSurvey;
import dev.gallop.datasource.file.DeletedRows;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.write.ColumnNames;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.Incidental;
import dev.gallop.exec.ScanLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.planning.PhysicalOperation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * One side of a join, as a Parquet table with filters and projections above it.
 *
 * @param attributes the table's columns that anything here reads
 * @param columns the same, as the reader knows them
 * @param partitionFilters conjuncts on partition columns alone. Those with a subquery can be
 *     evaluated only when the query runs
 */
public record ScanInput(
    String side,
    Relation relation,
    List<Attribute> attributes,
    List<TableReader.Column> columns,
    List<NamedExpression> projections,
    List<Expression> dataFilters,
    List<Expression> partitionFilters) {

  public static ScanInput of(LogicalPlan plan, String side) throws CannotTake {
    if (!plan.deterministic()) {
      throw new CannotTake("the " + side + " side has an expression that is not deterministic");
    }
    var parts = PhysicalOperation.unapply(plan).get();
    return of(Relation.of(parts._3(), side), Scala.list(parts._1()), Scala.list(parts._2()), side);
  }

  static ScanInput of(
      Relation relation, List<NamedExpression> projections, List<Expression> filters, String side)
      throws CannotTake {
    List<Expression> all =
        Stream.concat(Expressions.unnamed(projections).stream(), filters.stream()).toList();

    List<Attribute> attributes = new ArrayList<>();
    List<Attribute> partitionColumns = new ArrayList<>();
    AttributeSet referenced = AttributeSet$.MODULE$.apply(Scala.seq(all));
    List<TableReader.Column> columns = new ArrayList<>();
    for (Attribute attribute : relation.columns()) {
      if (referenced.contains(attribute)) {
        attributes.add(attribute);
        TableReader.Column column = columnOf(attribute, relation, side);
        columns.add(column);
        if (column.partitionIndex() >= 0) {
          partitionColumns.add(attribute);
        }
      }
    }
    List<Expression> dataFilters = new ArrayList<>();
    if (relation.table().format().mayDeleteRows()) {
      // This filter comes first, so that no other can fail on a deleted row.
      Attribute deleted = DataTypeUtils.toAttribute(DeletedRows.COLUMN);
      attributes.add(deleted);
      columns.add(new TableReader.Column(DeletedRows.COLUMN, -1));
      dataFilters.add(new EqualTo(deleted, new Literal((byte) 0, deleted.dataType())));
    }
    List<Expression> partitionFilters = new ArrayList<>();
    for (Expression filter : filters) {
      // The relation's own attributes spell names as the table does.
      Expression named = Expressions.substitute(filter, attributes);
      Expression implied =
          named.references().isEmpty() ? null : Expressions.impliedOn(partitionColumns, named);
      if (implied != null) {
        partitionFilters.add(implied);
      }
      if (implied == null || !implied.semanticEquals(named)) {
        dataFilters.add(named);
      }
    }
    partitionFilters.addAll(relation.partitionFilters());
    return new ScanInput(
        side, relation, attributes, columns, projections, dataFilters, partitionFilters);
  }

  /**
   * A key of the join, bound to the table's columns. The planner computes it on unfiltered rows.
   */
  public Expression bindKey(Expression key) throws CannotTake {
    Expression inlined = Expressions.substitute(key, projections);
    if (!inlined.deterministic()
        || Expressions.hasSubquery(inlined)
        || !Scala.find(inlined, UserDefinedExpression.class).isEmpty()) {
      throw new CannotTake(
          "a key of the " + side + " side has a subquery or a user-defined function");
    }
    return Expressions.bind(inlined, attributes);
  }

  /** Lists the files, but reads none yet. Takes keys that {@link #bindKey} has bound. */
  public TableSurvey survey(SparkSession session, List<Expression> boundKeys) {
    ParquetTable table = relation.table();
    return new TableSurvey(
        session,
        table,
        TableReader.of(session, table, columns),
        boundKeys,
        list(session.sessionState().conf()));
  }

  /** The files that constant filters leave. */
  List<ParquetTable.ListedFile> list(SQLConf conf) {
    return Buckets.prune(relation.table().list(partitionFilters, dataFilters), this, conf);
  }

  /** Without a plan, the scan reads the files in stored order. */
  public GallopScanExec toExec(@Nullable ScanLayout plan) {
    return new GallopScanExec(
        relation.table(),
        columns,
        Scala.seq(attributes),
        Scala.seq(projections),
        Scala.seq(dataFilters),
        Scala.seq(partitionFilters),
        Scala.option(plan == null ? null : new Incidental<>(plan)));
  }

  /** Whether a bound key has one value in each directory. */
  boolean isPartitionKey(Expression boundKey) {
    return Arrays.stream(Expressions.columnsOf(boundKey))
        .allMatch(column -> columns.get(column).partitionIndex() >= 0);
  }

  private static TableReader.Column columnOf(Attribute attribute, Relation relation, String side)
      throws CannotTake {
    String name = attribute.name();
    int partition = ColumnNames.indexOf(name, relation.table().partitionSchema());
    boolean stored = ColumnNames.indexOf(name, relation.table().dataSchema()) >= 0;
    if ((partition < 0 && !stored)
        || attribute.metadata().contains("__metadata_col")
        || name.equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME())) {
      throw new CannotTake("the " + side + " side reads the metadata column " + name);
    }
    StructField field =
        new StructField(name, attribute.dataType(), attribute.nullable(), attribute.metadata());
    return new TableReader.Column(
        partition < 0 ? relation.table().format().stored(field) : field, partition);
  }
}
