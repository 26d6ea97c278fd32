/** The tab in Spark's UI. Start at {@link dev.gallop.ui.UiExtensions}. */
package dev.gallop.ui;
