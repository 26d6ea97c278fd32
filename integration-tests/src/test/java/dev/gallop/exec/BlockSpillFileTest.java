package dev.gallop.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gallop.it.TestSpark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.spark.storage.TempLocalBlockId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

final class BlockSpillFileTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsNamed(@TempDir Path directory) throws IOException {
    TestSpark.newSession();
    Path path = Files.createSymbolicLink(directory.resolve("spill"), Path.of("/dev/full"));
    try (BlockSpillFile file =
        new BlockSpillFile(
            new TempLocalBlockId(UUID.randomUUID()), path.toFile(), (raw, stored) -> {})) {
      assertThatThrownBy(() -> file.write(ByteBuffer.allocate(64)))
          .hasMessageStartingWith("Cannot write the spill file " + path + ": No space left");
    }
    assertThat(directory).isEmptyDirectory();
  }
}
