package dev.gallop.datasource.page;

/** What one thread's readers have read. */
public final class ReadCounters {
  long bytes;
  long pages;

  public long bytes() {
    return bytes;
  }

  /** Data pages that were decompressed. */
  public long pages() {
    return pages;
  }
}
