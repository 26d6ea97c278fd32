package dev.gallop.bench;

import java.util.Map;

/**
 * What one worker process is to time.
 *
 * @param query the query's name
 * @param tables each table's directory, by its name
 */
record Job(
    Engine engine,
    String query,
    String sql,
    Map<String, String> tables,
    int cores,
    Map<String, String> sparkSettings) {}
