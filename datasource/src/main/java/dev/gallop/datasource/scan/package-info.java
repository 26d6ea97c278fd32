/** A table as an ordered source. Start at {@link dev.gallop.datasource.scan.ZonedTable}. */
package dev.gallop.datasource.scan;
