package dev.gallop.it;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.util.Progressable;

/** Local files under the scheme {@code faulty}, with a hook before each change to them. */
public final class FaultyFileSystem extends RawLocalFileSystem {
  /** Hears of "create", "rename" and "delete", and the name of the file. */
  interface Hook {
    void before(String action, String name) throws IOException;
  }

  static final String SETTING = "spark.hadoop.fs.faulty.impl";

  static volatile Hook hook = (action, name) -> {};

  @Override
  public URI getUri() {
    return URI.create("faulty:///");
  }

  @Override
  public FSDataOutputStream create(
      Path file,
      boolean overwrite,
      int buffer,
      short replication,
      long block,
      Progressable progress)
      throws IOException {
    hook.before("create", file.getName());
    return super.create(file, overwrite, buffer, replication, block, progress);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    hook.before("rename", from.getName());
    return super.rename(from, to);
  }

  @Override
  public boolean delete(Path file, boolean recursive) throws IOException {
    hook.before("delete", file.getName());
    return super.delete(file, recursive);
  }
}
