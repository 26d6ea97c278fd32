/** Column storage in three physical layouts. Start at {@link dev.gallop.core.vector.Vector}. */
package dev.gallop.core.vector;
