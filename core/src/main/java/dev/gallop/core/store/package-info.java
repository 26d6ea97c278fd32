/** Rows held for later, in memory or on disk. Start at {@link dev.gallop.core.store.RowStore}. */
package dev.gallop.core.store;
