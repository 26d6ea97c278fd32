package dev.gallop.datasource.write;

import dev.gallop.datasource.sql.Scala;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.crypto.EncryptionPropertiesFactory;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.SerializableConfiguration;

/**
 * How files are written, from a write's options and the session.
 *
 * @param hadoop also holds what Spark's {@link ParquetWriteSupport} is set up by
 */
record FileSettings(
    SerializableConfiguration hadoop,
    CompressionCodecName codec,
    int pageRows,
    int pageBytes,
    long rowGroupRows,
    long rowGroupBytes,
    long fileRows,
    String timeZone)
    implements Serializable {

  /** The most that a scan decodes at once. Smaller pages skip more finely, and cost more each. */
  private static final int PAGE_ROWS = 32 << 10;

  /** Sorted keys take so few bytes that a row group, other readers' unit of work, might not end. */
  private static final long ROW_GROUP_ROWS = 128L * PAGE_ROWS;

  static FileSettings of(
      SparkSession session, CaseInsensitiveStringMap options, StructType dataSchema)
      throws IOException {
    SQLConf conf = session.sessionState().conf();
    var scalaOptions = Scala.map(options.asCaseSensitiveMap());
    Job job = Job.getInstance(session.sessionState().newHadoopConfWithOptions(scalaOptions));
    new ParquetFileFormat().prepareWrite(session, job, scalaOptions, dataSchema);
    Configuration hadoop = job.getConfiguration();
    hadoop.set(SQLConf.PARQUET_OUTPUT_TIMESTAMP_TYPE().key(), "TIMESTAMP_MICROS");
    if (hadoop.get(EncryptionPropertiesFactory.CRYPTO_FACTORY_CLASS_PROPERTY_NAME) != null) {
      throw new IllegalArgumentException(
          "The gallop source cannot encrypt files, which "
              + EncryptionPropertiesFactory.CRYPTO_FACTORY_CLASS_PROPERTY_NAME
              + " asks for");
    }
    long fileRows = options.getLong("maxRecordsPerFile", conf.maxRecordsPerFile());
    return new FileSettings(
        new SerializableConfiguration(hadoop),
        CompressionCodecName.fromConf(
            new ParquetOptions(scalaOptions, conf).compressionCodecClassName()),
        size(hadoop, ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT, PAGE_ROWS),
        size(hadoop, ParquetOutputFormat.PAGE_SIZE, ParquetProperties.DEFAULT_PAGE_SIZE),
        size(hadoop, "parquet.block.row.count.limit", ROW_GROUP_ROWS),
        size(hadoop, ParquetOutputFormat.BLOCK_SIZE, ParquetWriter.DEFAULT_BLOCK_SIZE),
        fileRows > 0 ? fileRows : Long.MAX_VALUE,
        options.getOrDefault("timeZone", conf.sessionLocalTimeZone()));
  }

  private static int size(Configuration hadoop, String key, long fallback) {
    String text = hadoop.getTrimmed(key, Long.toString(fallback));
    if (!text.matches("[1-9]\\d{0,17}")) {
      throw new IllegalArgumentException(
          key + " is '" + text + "', but must be a number, 1 or more");
    }
    return (int) Math.min(Integer.MAX_VALUE, Long.parseLong(text));
  }
}
