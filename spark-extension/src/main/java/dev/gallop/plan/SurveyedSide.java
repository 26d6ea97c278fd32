package dev.gallop.plan;

import dev.gallop.core.key.KeyPart;
import dev.gallop.datasource.bounds.FileSurvey;
import dev.gallop.datasource.bounds.TableSurvey;
import dev.gallop.datasource.bounds.ZoneMap;
import dev.gallop.datasource.scan.KeyLayout;
import dev.gallop.datasource.scan.ZonedTable;
import java.util.List;
import java.util.Set;

/**
 * One side of a join, with all its footers read.
 *
 * @param preserved whether its rows are output even without a match
 */
record SurveyedSide(TableSurvey survey, List<FileSurvey> files, ZoneMap map, boolean preserved) {
  static SurveyedSide of(TableSurvey survey, Set<Integer> orderedKeys, boolean preserved) {
    List<FileSurvey> files = survey.complete(orderedKeys);
    return new SurveyedSide(survey, files, survey.concatenate(files), preserved);
  }

  KeyPart range(int key) {
    return map.key(key).range();
  }

  ZonedTable zoned(KeyLayout layout) {
    return new ZonedTable(files, map, layout);
  }

  double bytesPerRow() {
    long rows = files.stream().mapToLong(FileSurvey::rows).sum();
    return (double) files.stream().mapToLong(FileSurvey::bytes).sum() / Math.max(1, rows);
  }
}
