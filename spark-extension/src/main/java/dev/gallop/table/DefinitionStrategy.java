package dev.gallop.table;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.table.DeclaredTable;
import dev.gallop.datasource.table.GallopSource;
import dev.gallop.datasource.table.PathTable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableCommand;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.collection.immutable.Seq;

/** Has Spark create, replace and alter the session catalog's gallop tables through Gallop. */
final class DefinitionStrategy extends SparkStrategy {
  private final SparkSession session;

  DefinitionStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (plan instanceof V2CreateTablePlan create
        && create.name() instanceof ResolvedIdentifier name
        && isPlain(name.catalog())
        && GallopSource.isNamed(provider(plan))) {
      var options = new CaseInsensitiveStringMap(writeOptions(plan));
      return through(
          new TableCreator(session, name.catalog(), options), plan, name, name.catalog());
    }
    if (plan instanceof AlterTableCommand alter
        && alter.table() instanceof ResolvedTable target
        && isPlain(target.catalog())
        && (target.table() instanceof DeclaredTable || target.table() instanceof PathTable)) {
      return through(
          new TableAlterer(target.catalog(), target.table()), plan, target, target.catalog());
    }
    return Scala.seq(List.of());
  }

  private Seq<SparkPlan> through(
      TableCatalog ours, LogicalPlan plan, LogicalPlan name, CatalogPlugin catalog) {
    return Scala.seq(
        List.of(planLater(Nodes.replacing(plan, name, Nodes.replacing(name, catalog, ours)))));
  }

  private static boolean isPlain(CatalogPlugin catalog) {
    return CatalogV2Util.isSessionCatalog(catalog)
        && !(catalog instanceof TableCreator || catalog instanceof TableAlterer);
  }

  private String provider(LogicalPlan create) {
    String named = Scala.orNull(Nodes.argument(create, TableSpecBase.class).provider());
    return named != null ? named : session.sessionState().conf().defaultDataSourceName();
  }

  private static Map<String, String> writeOptions(LogicalPlan plan) {
    if (plan instanceof CreateTableAsSelect create) {
      return Scala.javaMap(create.writeOptions());
    }
    return plan instanceof ReplaceTableAsSelect replace
        ? Scala.javaMap(replace.writeOptions())
        : Map.of();
  }
}
