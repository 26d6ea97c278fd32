/** As-of joins. Start at {@link dev.gallop.asof.AsOfExtensions}. */
package dev.gallop.asof;
