/** Parquet pages to vectors. Start at {@link dev.gallop.datasource.page.ColumnReader}. */
package dev.gallop.datasource.page;
