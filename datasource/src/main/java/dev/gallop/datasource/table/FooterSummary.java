package dev.gallop.datasource.table;

import dev.gallop.datasource.file.DataFile;
import dev.gallop.datasource.file.Footer;
import dev.gallop.datasource.file.FooterThreads;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.write.FooterRecord;
import dev.gallop.datasource.write.SortBy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a scan learns from footers while it is planned. It reads all of them only for a table that
 * Gallop has sorted, and otherwise one.
 *
 * @param order one that the rows of every file are in
 * @param rows an estimate, unless all footers were read
 */
record FooterSummary(List<SortBy.Key> order, OptionalLong rows) {
  /** Beyond this, reading the footers would delay a query more than an order could hasten it. */
  private static final int MAX_FOOTERS = 256;

  private static final Logger LOG = LoggerFactory.getLogger(FooterSummary.class);
  private static final FooterSummary UNKNOWN = new FooterSummary(List.of(), OptionalLong.empty());

  static FooterSummary of(List<PartitionedFile> splits, StructType columns, Configuration hadoop) {
    List<DataFile> files = filesOf(splits);
    try {
      return files.isEmpty() ? UNKNOWN : read(files, columns, hadoop);
    } catch (RuntimeException e) {
      // The task that reads the file decides whether this is an error.
      LOG.debug("Could not read a footer", e);
      return UNKNOWN;
    }
  }

  static List<DataFile> filesOf(List<PartitionedFile> splits) {
    return splits.stream().map(FooterSummary::fileOf).distinct().toList();
  }

  static DataFile fileOf(PartitionedFile split) {
    return new DataFile(split.pathUri(), split.fileSize(), split.modificationTime());
  }

  private static FooterSummary read(
      List<DataFile> files, StructType columns, Configuration hadoop) {
    Footer first = FooterRecord.read(files.get(0), hadoop);
    if (orderOf(first, columns).isEmpty() || files.size() > MAX_FOOTERS) {
      double scale =
          (double) files.stream().mapToLong(DataFile::length).sum() / files.get(0).length();
      return new FooterSummary(List.of(), OptionalLong.of(Math.round(scale * rowsOf(first))));
    }
    List<Footer> all =
        FooterThreads.map(
            files,
            file -> file,
            file -> file.equals(files.get(0)) ? first : FooterRecord.read(file, hadoop));
    return new FooterSummary(
        all.stream()
            .map(footer -> orderOf(footer, columns))
            .reduce(FooterSummary::sharedPrefix)
            .orElseThrow(),
        OptionalLong.of(all.stream().mapToLong(FooterSummary::rowsOf).sum()));
  }

  private static long rowsOf(Footer footer) {
    return footer.rowGroups().stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  /** A file's order, for as far as its columns are read, and read as the types that were sorted. */
  private static List<SortBy.Key> orderOf(Footer footer, StructType columns) {
    List<SortBy.Key> keys = new ArrayList<>();
    StructType stored = FooterRecord.sparkSchema(footer);
    for (SortBy.Key key : FooterRecord.rowOrder(footer).keys()) {
      StructField written = Scala.orNull(stored.find(field -> field.name().equals(key.column())));
      if (written == null) {
        continue; // A partition column, which is the same in all of a file's rows.
      }
      if (!columns.exists(
              field ->
                  field.name().equals(written.name())
                      && field.dataType().equals(written.dataType()))
          || ParquetUtils.hasFieldId(columns.apply(key.column()))) {
        break;
      }
      keys.add(key);
    }
    return keys;
  }

  private static List<SortBy.Key> sharedPrefix(List<SortBy.Key> a, List<SortBy.Key> b) {
    int differs = Arrays.mismatch(a.toArray(), b.toArray());
    return differs < 0 ? a : a.subList(0, differs);
  }
}
