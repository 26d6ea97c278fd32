package dev.gallop.datasource.file;

import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;

/** Makes Spark's translator from its filters to Parquet's, which gained a parameter in 4.3. */
final class FilterTranslators {
  private FilterTranslators() {}

  static ParquetFilters of(Footer footer, ReadOptions options) {
    return new ParquetFilters(
        footer.schema(),
        options.pushDate(),
        options.pushTimestamp(),
        options.pushDecimal(),
        options.pushString(),
        options.pushInThreshold(),
        options.caseSensitive(),
        options.datetimeRebase(footer),
        scala.Option.empty());
  }
}
