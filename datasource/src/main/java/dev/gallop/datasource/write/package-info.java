/** Rows to sorted Parquet files. Start at {@link dev.gallop.datasource.write.TableWriteBuilder}. */
package dev.gallop.datasource.write;
