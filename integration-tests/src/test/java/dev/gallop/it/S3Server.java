package dev.gallop.it;

import static java.net.InetAddress.getLoopbackAddress;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;

/** SeaweedFS on loopback, behind a {@link CountingProxy}, and a session that knows only of it. */
final class S3Server implements AutoCloseable {
  static final String BUCKET = "s3a://lake/";

  private static final String KEY = "gallop-test";
  private static final String IDENTITIES =
      """
      {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
        "credentials": [{"accessKey": "%s", "secretKey": "%<s"}]}]}
      """
          .formatted(KEY);

  final CountingProxy proxy;
  final SparkSession spark;
  private final Process process;

  /** The property {@code gallop.weed} names the program, unless it is on the path. */
  S3Server() throws IOException {
    Path home = TestSpark.newDirectory();
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("gallop.weed", "weed"),
                "server",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.electionTimeout=1s",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=32",
                "-volume.preStopSeconds=0",
                "-volume.minFreeSpace=0",
                "-dir=" + home,
                "-s3",
                "-s3.iam=false",
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + home.resolve("s3.sock"),
                "-filer.localSocket=" + home.resolve("filer.sock"),
                "-s3.config=" + Files.writeString(home.resolve("s3.json"), IDENTITIES)));
    Map<String, Integer> ports = addPorts(command);
    Path log = home.resolve("log");
    process =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    awaitPort(ports.get("s3.port"), log);
    createBucket(ports.get("filer.port"));
    proxy = new CountingProxy(ports.get("s3.port"));
    spark = session(proxy.port());
  }

  @Override
  public void close() throws IOException {
    try (proxy) {
      FileSystem.get(URI.create(BUCKET), spark.sparkContext().hadoopConfiguration()).close();
      spark.stop();
    } finally {
      process.destroy();
      process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS).join().destroyForcibly();
    }
  }

  private static SparkSession session(int port) {
    System.setProperty("aws.disableEc2Metadata", "true");
    String s3a = "spark.hadoop.fs.s3a.";
    return TestSpark.builder()
        .master("local[2]")
        .config(s3a + "endpoint", "http://127.0.0.1:" + port)
        .config(s3a + "endpoint.region", "us-east-1")
        .config(s3a + "cross.region.access.enabled", false)
        .config(s3a + "path.style.access", true)
        .config(
            s3a + "aws.credentials.provider",
            "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider")
        .config(s3a + "access.key", KEY)
        .config(s3a + "secret.key", KEY)
        .config(s3a + "buffer.dir", TestSpark.newDirectory().toString())
        .getOrCreate();
  }

  /** To SeaweedFS a bucket is a directory, which its filer makes with no signature. */
  private static void createBucket(int filerPort) throws IOException {
    URI directory = URI.create("http://127.0.0.1:%d/buckets/lake/".formatted(filerPort));
    HttpURLConnection request =
        (HttpURLConnection) directory.toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestMethod("POST");
    request.getInputStream().close();
  }

  /** Gives each of the server's parts free ports. */
  private static Map<String, Integer> addPorts(List<String> command) throws IOException {
    Map<String, Integer> ports = new HashMap<>();
    List<ServerSocket> taken = new ArrayList<>();
    for (String part : List.of("s3", "master", "volume", "filer")) {
      for (String option : List.of("port", "port.grpc")) {
        ServerSocket socket = new ServerSocket(0, 1, getLoopbackAddress());
        taken.add(socket);
        ports.put(part + "." + option, socket.getLocalPort());
      }
    }
    for (ServerSocket socket : taken) {
      socket.close();
    }
    ports.forEach((option, port) -> command.add("-" + option + "=" + port));
    return ports;
  }

  private void awaitPort(int port, Path log) throws IOException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (true) {
      try {
        new Socket(getLoopbackAddress(), port).close();
        return;
      } catch (IOException e) {
        if (!process.isAlive() || Instant.now().isAfter(deadline)) {
          throw new IOException("SeaweedFS did not start:\n" + Files.readString(log), e);
        }
        LockSupport.parkNanos(100_000_000);
      }
    }
  }
}
