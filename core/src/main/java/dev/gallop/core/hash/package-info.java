/** Dense ids for equal keys. Start at {@link dev.gallop.core.hash.KeyTable}. */
package dev.gallop.core.hash;
