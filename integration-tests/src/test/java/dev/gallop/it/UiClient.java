package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/** Fetches pages of an application's UI, live or in a History Server. */
record UiClient(String base) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NORMAL)
          .build();

  /** Takes the names and values of headers, in turn. */
  HttpResponse<String> get(String path, String... headers) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  String page(String path, String... headers) throws Exception {
    HttpResponse<String> response = get(path, headers);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }

  List<JsonNode> queries() throws Exception {
    List<JsonNode> queries = new ArrayList<>();
    new ObjectMapper().readTree(page("/gallop/json/")).get("queries").forEach(queries::add);
    return queries;
  }

  JsonNode lastQuery() throws Exception {
    List<JsonNode> queries = queries();
    return queries.get(queries.size() - 1);
  }
}
