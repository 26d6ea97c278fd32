/**
 * Key bounds of row ranges, and their division into tasks. Start at {@link
 * dev.gallop.core.zone.Zones}.
 */
package dev.gallop.core.zone;
