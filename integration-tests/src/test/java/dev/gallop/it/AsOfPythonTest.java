package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gallop.GallopExtensions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Runs PySpark with the built jar, if {@code gallop.pyspark} names a Python that has it. */
class AsOfPythonTest {
  @Test
  void pysparkAgreesWithPandas() throws Exception {
    String python = System.getProperty("gallop.pyspark", "");
    assumeTrue(
        !python.isEmpty(),
        "Set -Dgallop.pyspark to a Python that has PySpark, pandas below 3 and PyArrow");
    Path jar =
        Path.of(GallopExtensions.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    assumeTrue(Files.isRegularFile(jar), "The jar is built by mvn verify, not by mvn test");
    Path directory = TestSpark.newDirectory();
    Path log = directory.resolve("log");
    ProcessBuilder submit =
        new ProcessBuilder(
                Path.of(python).resolveSibling("spark-submit").toString(),
                "--master=local[2]",
                "--conf=spark.driver.host=127.0.0.1",
                "--conf=spark.ui.enabled=false",
                "--conf=spark.log.level=WARN",
                "--conf=spark.sql.extensions=" + GallopExtensions.class.getName(),
                "--driver-java-options=-XX:TieredStopAtLevel=1",
                "--jars=" + jar,
                "--py-files=" + jar,
                Path.of(getClass().getResource("/asof/pyspark_checks.py").toURI()).toString(),
                directory.toString())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    submit.environment().remove("SPARK_HOME");
    submit.environment().put("PYSPARK_PYTHON", python);
    Process process = submit.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroy();
    }
    assertThat(Files.readString(log)).contains("all checks passed");
  }
}
