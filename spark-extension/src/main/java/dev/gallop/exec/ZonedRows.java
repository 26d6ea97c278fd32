package dev.gallop.exec;

import dev.gallop.core.zone.ZonedCursor;

/** The ordered rows of a scan, whose zones can be looked into. */
public interface ZonedRows extends OrderedRows {
  /** The cursor is closed when the task ends. */
  ZonedCursor openZoned();
}
