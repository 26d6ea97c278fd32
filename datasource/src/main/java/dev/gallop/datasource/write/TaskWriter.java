package dev.gallop.datasource.write;

import dev.gallop.datasource.sql.Scala;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of one attempt of a task into the staging directory. Its files have names of
 * their own, and reach the table only if Spark hands this attempt's message to the commit.
 */
final class TaskWriter implements DataWriter<InternalRow> {
  /** What all tasks of a write share. The directories spell the partition columns their own way. */
  record Factory(
      URI staging,
      String writeId,
      TableLayout layout,
      List<String> directoryNames,
      FileSettings settings)
      implements DataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partition, long attempt) {
      return new TaskWriter(this, partition, attempt);
    }
  }

  /**
   * The files of an attempt that succeeded. They travel as bytes, because Kryo cannot read records.
   */
  static final class Written implements WriterCommitMessage {
    private static final long serialVersionUID = 1L;

    private final byte[] files;

    Written(List<StagingArea.File> files) {
      this.files = Utils.serialize(List.copyOf(files));
    }

    List<StagingArea.File> files() {
      return Utils.deserialize(files, Written.class.getClassLoader());
    }
  }

  private final Factory job;
  private final int partition;
  private final long attempt;
  private final boolean partitioned;
  private final UnsafeProjection toData;
  private final UnsafeProjection toPartition;
  private final List<StagingArea.File> files = new ArrayList<>();
  private @Nullable UnsafeRow partitionValues;
  private String directory = "";
  private @Nullable SortedFileWriter current;
  private long rows;
  private long bytes;

  private TaskWriter(Factory job, int partition, long attempt) {
    this.job = job;
    this.partition = partition;
    this.attempt = attempt;
    this.partitioned = !job.layout.partitionBy().isEmpty();
    this.toData = projection(job.layout.dataSchema());
    this.toPartition = projection(job.layout.partitionSchema());
  }

  @Override
  public void write(InternalRow row) throws IOException {
    if (partitioned) {
      UnsafeRow values = toPartition.apply(row);
      if (!values.equals(partitionValues)) {
        finishFile();
        partitionValues = values.copy();
        directory = directoryOf(values);
      }
    }
    SortedFileWriter file = current != null ? current : startFile();
    file.write(partitioned ? toData.apply(row) : row);
    if (file.rows() == job.settings.fileRows()) {
      finishFile();
    }
  }

  @Override
  public WriterCommitMessage commit() throws IOException {
    // One file with no rows keeps an empty table's schema and order.
    if (files.isEmpty() && partition == 0 && !partitioned) {
      startFile();
    }
    finishFile();
    OutputMetrics metrics = TaskContext.get().taskMetrics().outputMetrics();
    metrics.setRecordsWritten(rows);
    metrics.setBytesWritten(bytes);
    return new Written(files);
  }

  @Override
  public void abort() throws IOException {
    try {
      close();
    } finally {
      for (StagingArea.File file : files) {
        fileSystem().delete(pathOf(file), false);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (SortedFileWriter open = current) {
      current = null;
    }
  }

  private SortedFileWriter startFile() throws IOException {
    String name =
        String.format(Locale.ROOT, "part-%05d-%s-c%03d", partition, job.writeId, files.size());
    StagingArea.File file =
        new StagingArea.File(
            directory + name + "." + attempt, directory + name + TableDirectory.FILE_SUFFIX);
    files.add(file);
    FSDataOutputStream stream = fileSystem().create(pathOf(file), true);
    try {
      current = new SortedFileWriter(stream, job.layout, job.settings);
      return current;
    } catch (IOException | RuntimeException e) {
      stream.close();
      throw e;
    }
  }

  private void finishFile() throws IOException {
    if (current != null) {
      rows += current.rows();
      bytes += current.finish();
      close();
    }
  }

  /** The directory that Spark's own writer would choose, with a slash at its end. */
  private String directoryOf(InternalRow values) {
    StringBuilder path = new StringBuilder();
    StructField[] fields = job.layout.partitionSchema().fields();
    for (int i = 0; i < fields.length; i++) {
      Expression value = new BoundReference(i, fields[i].dataType(), true);
      Object text =
          new Cast(
                  value,
                  DataTypes.StringType,
                  Scala.option(job.settings.timeZone()),
                  EvalMode.LEGACY())
              .eval(values);
      path.append(
              ExternalCatalogUtils.getPartitionPathString(
                  job.directoryNames.get(i), Objects.toString(text, "")))
          .append('/');
    }
    return path.toString();
  }

  private UnsafeProjection projection(StructType columns) {
    StructType schema = job.layout.schema();
    return UnsafeProjection.create(
        Scala.seq(
            Arrays.stream(columns.fields())
                .<Expression>map(field ->
                    new BoundReference(schema.fieldIndex(field.name()), field.dataType(), true))
                .toList()));
  }

  private Path pathOf(StagingArea.File file) {
    return new Path(new Path(job.staging), file.staged());
  }

  private FileSystem fileSystem() throws IOException {
    return new Path(job.staging).getFileSystem(job.settings.hadoop().value());
  }
}
