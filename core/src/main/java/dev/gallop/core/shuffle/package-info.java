/**
 * Cuts rows into a block for each of many tasks. Start at {@link dev.gallop.core.shuffle.Scatter}.
 */
package dev.gallop.core.shuffle;
