/** Sorts whole rows, on disk if need be. Start at {@link dev.gallop.core.sort.RowSorter}. */
package dev.gallop.core.sort;
