/** Catalog tables of the gallop data source. Start at {@link dev.gallop.table.TableExtensions}. */
package dev.gallop.table;
