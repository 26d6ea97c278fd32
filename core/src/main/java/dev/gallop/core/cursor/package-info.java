/** Batches in key order. Start at {@link dev.gallop.core.cursor.Cursor}. */
package dev.gallop.core.cursor;
