package dev.gallop.datasource.scan;

import dev.gallop.core.key.KeyRange;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.bounds.FileSurvey;
import dev.gallop.datasource.file.ParquetTable.ListedFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** One task's share of a table: a key range, and the zones that reach into it. */
public final class ScanTask implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Which of a zone's rows count, by whether their leading key is null. */
  enum Rows {
    /** The zone has no such null. */
    ALL,
    WITH_KEY,
    WITHOUT_KEY
  }

  /** A file, as the planner saw it. */
  record File(ListedFile listed, long fingerprint, long bytesPerRow) implements Serializable {}

  final KeyRange range;
  final Zones zones;
  final List<File> files = new ArrayList<>();

  // One entry per zone, in arrays because Java serializes small objects slowly.
  final IntVector fileOfZone = new IntVector();
  final IntVector rowGroups = new IntVector();
  final LongVector firstRows = new LongVector();
  private final IntVector rows = new IntVector();

  ScanTask(KeyRange range, Zones zones) {
    this.range = range;
    this.zones = zones;
  }

  /** Returns the file's position. */
  int addFile(FileSurvey file) {
    files.add(new File(file.listed(), file.fingerprint(), file.bytesPerRow()));
    return files.size() - 1;
  }

  @SuppressWarnings("EnumOrdinal")
  void addZone(int file, int rowGroup, long firstRow, Rows wanted) {
    fileOfZone.add(file);
    rowGroups.add(rowGroup);
    firstRows.add(firstRow);
    rows.add(wanted.ordinal());
  }

  @SuppressWarnings("EnumOrdinal")
  Rows rows(int zone) {
    return Rows.values()[rows.get(zone)];
  }

  long bytesPerRow(int zone) {
    return files.get(fileOfZone.get(zone)).bytesPerRow();
  }
}
