/**
 * Parquet files and row groups as Spark reads them. Start at {@link
 * dev.gallop.datasource.file.TableReader}.
 */
package dev.gallop.datasource.file;
