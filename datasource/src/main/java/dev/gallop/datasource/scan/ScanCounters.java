package dev.gallop.datasource.scan;

import dev.gallop.datasource.page.ReadCounters;

/** What one task's scan has done. */
public final class ScanCounters {
  private final ReadCounters read = new ReadCounters();
  long rows;
  long rowsSorted;

  public ReadCounters read() {
    return read;
  }

  /** Rows that were decoded, passed the filters and lay in the task's range. */
  public long rows() {
    return rows;
  }

  /** Rows that failed the order check, and were sorted. */
  public long rowsSorted() {
    return rowsSorted;
  }
}
