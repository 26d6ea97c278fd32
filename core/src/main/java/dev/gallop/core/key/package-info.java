/** Join keys in an order-preserving form. Start at {@link dev.gallop.core.key.KeyEncoder}. */
package dev.gallop.core.key;
