package dev.gallop.it;

import static java.net.InetAddress.getLoopbackAddress;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** Passes HTTP to another loopback port unchanged, and notes and delays each request. */
final class CountingProxy implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
  private static final int BUFFER_BYTES = 256 << 10;

  /** The first line of each request, and the bytes of the responses. */
  record Traffic(List<String> requests, long bytes) {}

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  private final ServerSocket listener = new ServerSocket(0, 256, getLoopbackAddress());
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private volatile Duration delay = Duration.ZERO;

  CountingProxy(int target) throws IOException {
    start(() -> {
      while (!listener.isClosed()) {
        Socket client = listener.accept();
        Socket server = new Socket(getLoopbackAddress(), target);
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        start(() -> passRequests(client, server));
        start(() -> passResponses(server, client));
      }
    });
  }

  int port() {
    return listener.getLocalPort();
  }

  void setDelay(Duration added) {
    delay = added;
  }

  Traffic during(Runnable action) {
    requests.clear();
    bytes.set(0);
    action.run();
    return new Traffic(List.copyOf(requests), bytes.get());
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void passRequests(Socket client, Socket server) throws IOException, InterruptedException {
    try (client;
        server) {
      InputStream in = new BufferedInputStream(client.getInputStream());
      OutputStream out = server.getOutputStream();
      while (!client.isClosed()) {
        String head = readHead(in);
        requests.add(head.substring(0, head.indexOf('\r')));
        Thread.sleep(delay.toMillis());
        out.write(head.getBytes(ISO_8859_1));
        Matcher length = LENGTH.matcher(head);
        if (length.find()) {
          IOUtils.copyLarge(in, out, 0, Long.parseLong(length.group(1)));
        }
      }
    }
  }

  private void passResponses(Socket server, Socket client) throws IOException {
    try (server;
        client) {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int size; (size = server.getInputStream().read(buffer)) >= 0; ) {
        bytes.addAndGet(size);
        client.getOutputStream().write(buffer, 0, size);
      }
    }
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private static void start(Work work) {
    Thread thread =
        new Thread(() -> {
          try {
            work.run();
          } catch (IOException | InterruptedException closed) {
            // Either end may close a connection at any time, which closes the other.
          }
        });
    thread.setDaemon(true);
    thread.start();
  }
}
