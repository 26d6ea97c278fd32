package dev.gallop.datasource.file;

import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.fs.Path;

/** A file as Spark listed it. */
public record DataFile(URI uri, long length, long modificationTime) implements Serializable {
  public Path path() {
    return new Path(uri);
  }
}
