package dev.gallop.datasource.file;

import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * The settings that decide what Spark reads from a Parquet file.
 *
 * @param int96TimeZone the zone that Impala's timestamps are shifted by, if they are
 */
public record ReadOptions(
    boolean caseSensitive,
    boolean fieldIds,
    @Nullable String int96TimeZone,
    String datetimeRebaseMode,
    String int96RebaseMode,
    boolean pushDate,
    boolean pushTimestamp,
    boolean pushDecimal,
    boolean pushString,
    int pushInThreshold)
    implements Serializable {

  static ReadOptions of(SQLConf conf, Map<String, String> tableOptions) {
    ParquetOptions parquet = new ParquetOptions(Scala.map(tableOptions), conf);
    return new ReadOptions(
        conf.caseSensitiveAnalysis(),
        conf.parquetFieldIdReadEnabled(),
        conf.isParquetINT96TimestampConversion() ? conf.sessionLocalTimeZone() : null,
        parquet.datetimeRebaseModeInRead(),
        parquet.int96RebaseModeInRead(),
        conf.parquetFilterPushDownDate(),
        conf.parquetFilterPushDownTimestamp(),
        conf.parquetFilterPushDownDecimal(),
        conf.parquetFilterPushDownStringPredicate(),
        conf.parquetFilterPushDownInFilterThreshold());
  }

  RebaseSpec datetimeRebase(Footer footer) {
    return DataSourceUtils.datetimeRebaseSpec(footer::property, datetimeRebaseMode);
  }

  RebaseSpec int96Rebase(Footer footer) {
    return DataSourceUtils.int96RebaseSpec(footer::property, int96RebaseMode);
  }
}
