package dev.gallop.table;

import dev.gallop.datasource.write.TableLayout;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Identifier;

/** A checked definition of a table that the catalog does not have yet. */
record NewTable(Identifier name, TableLayout layout, Map<String, String> properties) {}
