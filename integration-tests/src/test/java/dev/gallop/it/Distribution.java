package dev.gallop.it;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * Runs the programs of a real Spark distribution in a new directory, on loopback. {@code
 * .ci/distribution} installs it, and builds Gallop from a fresh clone into a Maven repository.
 */
final class Distribution {
  static final String ARTIFACT = "gallop-spark-4.1_2.13";
  static final String EXTENSION = "--conf=spark.sql.extensions=dev.gallop.GallopExtensions";

  /** These JVMs are many and short-lived. */
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private static final Path ROOT =
      Path.of(
          Objects.requireNonNull(System.getProperty("gallop.distribution"), ".ci/distribution"));
  static final Path CLONE = ROOT.resolve("clone");
  static final Path REPOSITORY = ROOT.resolve("repository");

  final Path directory = TestSpark.newDirectory();
  final Path defaults = directory.resolve("spark-defaults.conf");
  final Path ivy = directory.resolve("ivy");
  private final Path repository;

  /** The repository is the only one that {@code --packages} reads and {@code mvn install} fills. */
  Distribution(Path repository) throws IOException {
    this.repository = repository;
    Path resolvers =
        Files.writeString(
            directory.resolve("ivysettings.xml"),
            """
            <ivysettings>
              <settings defaultResolver="only"/>
              <resolvers><ibiblio name="only" m2compatible="true" root="%s"/></resolvers>
            </ivysettings>
            """
                .formatted(repository.toUri()));
    Properties settings = new Properties();
    settings.setProperty("spark.master", "local[2]");
    settings.setProperty("spark.driver.host", "127.0.0.1");
    settings.setProperty("spark.ui.enabled", "false");
    settings.setProperty("spark.sql.shuffle.partitions", "2");
    settings.setProperty("spark.jars.ivy", ivy.toString());
    settings.setProperty("spark.jars.ivySettings", resolvers.toString());
    settings.setProperty("spark.driver.extraJavaOptions", QUICK_START);
    settings.setProperty("spark.executor.extraJavaOptions", QUICK_START);
    try (Writer out = Files.newBufferedWriter(defaults)) {
      settings.store(out, null);
    }
    // This Spark does not run on the Java that Maven needs.
    Files.writeString(
        directory.resolve("spark-env.sh"),
        "export JAVA_HOME='" + System.getProperty("gallop.sparkJavaHome") + "'\n");
  }

  static String version() throws IOException {
    return jar().getParent().getFileName().toString();
  }

  static Path jar() throws IOException {
    try (Stream<Path> files = Files.walk(REPOSITORY.resolve("dev/gallop/" + ARTIFACT))) {
      return files.filter(file -> file.toString().endsWith(".jar")).findAny().orElseThrow();
    }
  }

  Program start(String... command) throws IOException {
    return start(Map.of(), command);
  }

  Program start(Map<String, String> variables, String... command) throws IOException {
    // Through env, since Java would look the program up on its own path.
    List<String> words = Stream.concat(Stream.of("env"), Stream.of(command)).toList();
    ProcessBuilder builder = new ProcessBuilder(words).directory(directory.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.matches("(PY)?SPARK_.*|PYTHONPATH"));
    environment.put("PATH", ROOT.resolve("spark/bin") + File.pathSeparator + System.getenv("PATH"));
    environment.put("SPARK_CONF_DIR", directory.toString());
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("SPARK_LOCAL_DIRS", directory.toString());
    environment.put("SPARK_DAEMON_JAVA_OPTS", QUICK_START);
    environment.merge(
        "MAVEN_OPTS",
        " -Dmaven.install.skip=true -DlocalRepositoryPath=" + repository,
        String::concat);
    environment.putAll(variables);
    return new Program(builder);
  }
}
