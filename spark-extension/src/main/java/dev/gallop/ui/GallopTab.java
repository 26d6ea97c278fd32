package dev.gallop.ui;

import dev.gallop.datasource.sql.Scala;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.execution.ui.SQLAppStatusStore;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.ui.SparkUITab;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.xml.Node;
import scala.xml.Unparsed;

/**
 * The tab. Its pages are Spark's own kind, so Spark's filters and access checks cover them, and
 * they need no script and no further request.
 */
final class GallopTab extends SparkUITab {
  private final Supplier<List<QueryReport>> queries;
  private final SQLAppStatusStore executions;

  private GallopTab(SparkUI ui, Supplier<List<QueryReport>> queries) {
    super(ui, "gallop");
    this.queries = queries;
    this.executions = new SQLAppStatusStore(ui.store().store(), Option.empty());
  }

  /** Takes the source of all reports, oldest first. */
  static void attach(SparkUI ui, Supplier<List<QueryReport>> queries) {
    GallopTab tab = new GallopTab(ui, queries);
    tab.attachPage(new QueryListPage(tab));
    tab.attachPage(new QueryPage(tab));
    ui.attachTab(tab);
  }

  /** After the SQL tab. */
  @Override
  public int displayOrder() {
    return 1;
  }

  List<QueryReport> queries() {
    return queries.get();
  }

  String url(Page.Request request, String path) {
    return request.url(basePath(), "/" + prefix() + "/" + path);
  }

  /** Plain text once Spark has dropped the query, as it counts those without joins too. */
  Html sqlLink(Page.Request request, long executionId, String text) {
    return executions.execution(executionId).isDefined()
        ? Html.link(request.url(basePath(), "/SQL/execution/?id=" + executionId), text)
        : Html.of("span", text).styled("gallop-muted").with("title", "No longer retained");
  }

  Seq<Node> frame(Page.Request request, String title, Html content) {
    String html = "<style>" + style() + "</style>" + content.styled("gallop");
    return SparkFrame.around(Scala.seq(List.of(new Unparsed(html))), title, this, request);
  }

  private static String style() {
    try (InputStream in = GallopTab.class.getResourceAsStream("gallop.css")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
