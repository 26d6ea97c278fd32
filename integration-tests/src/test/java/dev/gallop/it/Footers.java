package dev.gallop.it;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** Reads and rewrites the footers of test files. */
final class Footers {
  private Footers() {}

  static FileMetaData read(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int start = footerStart(bytes);
    return Util.readFileMetaData(new ByteArrayInputStream(bytes, start, bytes.length - start));
  }

  static void edit(Path file, Consumer<FileMetaData> change) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    FileMetaData footer = read(file);
    change.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int start = footerStart(bytes);
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(littleEndian(out.size() - start).array());
    out.write(bytes, bytes.length - 4, 4);
    Files.write(file, out.toByteArray());
    deleteChecksumFile(file);
  }

  /** Changes the first column of every row group, and takes away its page indexes. */
  static void editKeyChunks(Path file, Consumer<ColumnChunk> change) throws IOException {
    edit(
        file,
        footer ->
            footer.row_groups.forEach(group -> {
              ColumnChunk chunk = group.columns.get(0);
              dropIndexes(chunk);
              change.accept(chunk);
            }));
  }

  static void dropIndexes(ColumnChunk chunk) {
    chunk.unsetColumn_index_offset();
    chunk.unsetColumn_index_length();
    chunk.unsetOffset_index_offset();
    chunk.unsetOffset_index_length();
  }

  static void deleteChecksumFile(Path file) throws IOException {
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
  }

  static ByteBuffer littleEndian(int value) {
    return ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(0, value);
  }

  static ByteBuffer littleEndian(double value) {
    return ByteBuffer.allocate(Double.BYTES).order(ByteOrder.LITTLE_ENDIAN).putDouble(0, value);
  }

  private static int footerStart(byte[] bytes) {
    int tail = bytes.length - 8;
    return tail - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(tail);
  }
}
