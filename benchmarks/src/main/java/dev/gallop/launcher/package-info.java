/** The commands of {@code bin/gallop}. Start at {@link dev.gallop.launcher.Main}. */
package dev.gallop.launcher;
