/**
 * What is known of the keys before a join runs. Start at {@link
 * dev.gallop.datasource.bounds.TableSurvey}.
 */
package dev.gallop.datasource.bounds;
