/** Join kernels and join types. Start at {@link dev.gallop.core.join.MergeJoin}. */
package dev.gallop.core.join;
