/**
 * Spark's types, rows and expressions over vectors. Start at {@link
 * dev.gallop.datasource.sql.ValueType}.
 */
package dev.gallop.datasource.sql;
