/** The gallop data source. Start at {@link dev.gallop.datasource.table.GallopSource}. */
package dev.gallop.datasource.table;
