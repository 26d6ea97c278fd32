package dev.gallop.datasource.write;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/**
 * A file that holds back its end, so that the footer can be changed before it is written.
 * parquet-java has no way to set {@code sorting_columns}.
 */
final class FooterEditor implements OutputFile, Closeable {
  private static final int TRAILER_BYTES = Integer.BYTES + ParquetFileWriter.MAGIC.length;

  private final FSDataOutputStream file;
  private final ByteArrayOutputStream tail = new ByteArrayOutputStream();
  private OutputStream target;

  FooterEditor(FSDataOutputStream file) {
    this.file = file;
    this.target = file;
  }

  /** Ends the writer, which must be writing to this file. Returns the file's length. */
  long end(ParquetFileWriter writer, Map<String, String> keyValues, Consumer<FileMetaData> edit)
      throws IOException {
    target = tail;
    writer.end(keyValues);
    byte[] bytes = tail.toByteArray();
    int size = BytesUtils.readIntLittleEndian(bytes, bytes.length - TRAILER_BYTES);
    int start = bytes.length - TRAILER_BYTES - size;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, size));
    edit.accept(footer);

    file.write(bytes, 0, start);
    long footerStart = file.getPos();
    Util.writeFileMetaData(footer, file);
    BytesUtils.writeIntLittleEndian(file, (int) (file.getPos() - footerStart));
    file.write(ParquetFileWriter.MAGIC);
    return file.getPos();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return new PositionOutputStream() {
      @Override
      public long getPos() {
        return file.getPos() + tail.size();
      }

      @Override
      public void write(int value) throws IOException {
        target.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        target.write(bytes, offset, length);
      }
    };
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return create(blockSizeHint);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
