package dev.gallop.exec;

import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.scan.KeyLayout;
import dev.gallop.datasource.scan.ZonedTable;
import java.util.List;

/**
 * What the planner found out about a table, and how it divided it.
 *
 * @param shares the zones that each task reads for its range
 * @param pages the data pages in the columns that are read
 */
public record ScanPlan(
    TableReader reader,
    KeyLayout layout,
    ZonedTable table,
    List<KeyRange> ranges,
    List<Zones> shares,
    int files,
    long pages) {}
