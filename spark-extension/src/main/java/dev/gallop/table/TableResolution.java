package dev.gallop.table;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.table.DeclaredTable;
import dev.gallop.datasource.table.GallopSource;
import dev.gallop.datasource.table.PathTable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.execution.command.TruncateTableCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives a catalog's gallop table one form, whichever way Spark found it. Spark 3.5 looks up no V2
 * source, nor does Spark 4 under another session catalog, such as Delta's.
 */
final class TableResolution extends Rule<LogicalPlan> {
  private final SparkSession session;

  TableResolution(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(Nodes.rule(this::resolve));
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable LogicalPlan resolve(LogicalPlan node) {
    if (node instanceof TruncateTableCommand truncate) {
      return truncation(truncate);
    }
    LogicalPlan target = targetOf(node);
    DataSourceV2Relation declared = declared(target != null ? target : node);
    if (declared == null || declared == target) {
      return null;
    }
    return target != null
        ? Nodes.replacing(node, target, declared)
        : GuardedRelation.guard(session, declared);
  }

  /** The V1 command empties only the partitions that the catalog lists, and it lists none. */
  private @Nullable LogicalPlan truncation(TruncateTableCommand command) {
    CatalogTable table = SessionTables.findGallop(session, command.tableName());
    if (table == null) {
      return null;
    }
    if (command.partitionSpec().isDefined()) {
      throw new IllegalArgumentException(
          "The partitions of a gallop table are emptied by INSERT OVERWRITE, not by TRUNCATE");
    }
    // With no catalog it equals no cached plan, which Spark 3.5 would put in its place.
    return new DeleteFromTable(
        DataSourceV2Relation.create(
            relationOf(table).table(), Scala.option(null), Scala.option(null)),
        Literal.TrueLiteral());
  }

  /** The table that a command writes to, which is not one of its children. */
  private static @Nullable LogicalPlan targetOf(LogicalPlan node) {
    if (node instanceof InsertIntoStatement insert) {
      return insert.table();
    }
    return node instanceof V2WriteCommand write ? (LogicalPlan) write.table() : null;
  }

  /** Null unless the node is a gallop table of a catalog. */
  private @Nullable DataSourceV2Relation declared(LogicalPlan node) {
    if (node instanceof DataSourceV2Relation v2 && v2.catalog().isDefined()) {
      if (v2.table() instanceof PathTable files) {
        return (DataSourceV2Relation) Nodes.replacing(v2, files, files.declared());
      }
      // Spark 4.1 loads a cached table from its catalog again when it refreshes the cache.
      if (v2.table() instanceof V1Table v1
          && v1.v1Table().provider().exists(GallopSource::isNamed)) {
        return (DataSourceV2Relation) Nodes.replacing(v2, v1, relationOf(v1.v1Table()).table());
      }
      return v2.table() instanceof DeclaredTable ? v2 : null;
    }
    return node instanceof LogicalRelation v1
            && v1.relation() instanceof GallopSource.Placeholder
            && v1.catalogTable().isDefined()
        ? relationOf(v1.catalogTable().get())
        : null;
  }

  private DataSourceV2Relation relationOf(CatalogTable table) {
    Map<String, String> properties = new HashMap<>(Scala.javaMap(table.storage().properties()));
    properties.putAll(Scala.javaMap(table.properties()));
    properties.put("path", new Path(table.location()).toString());
    return DataSourceV2Relation.create(
        new DeclaredTable(
            session,
            table.schema(),
            Scala.list(table.partitionColumnNames()),
            new CaseInsensitiveStringMap(properties),
            new DeclaredTable.LegacyEntry(table.identifier().quotedString(), table.createTime())),
        Scala.option(session.sessionState().catalogManager().v2SessionCatalog()),
        Scala.option(SessionTables.nameOf(table)));
  }
}
