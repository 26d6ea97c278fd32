/** What users name in their settings. Start at {@link dev.gallop.GallopExtensions}. */
package dev.gallop;
