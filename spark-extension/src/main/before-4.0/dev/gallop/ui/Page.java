package dev.gallop.ui;

import javax.servlet.http.HttpServletRequest;
import org.apache.spark.ui.UIUtils;
import org.apache.spark.ui.WebUIPage;
import org.json4s.JsonAST;
import org.json4s.jackson.JsonMethods$;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.xml.Node;

/** A page and its JSON, over the {@code javax} servlet API. */
abstract class Page extends WebUIPage {
  record Request(HttpServletRequest http) {
    @Nullable String parameter(String name) {
      return http.getParameter(name);
    }

    /** A path of the UI as the browser reaches it, through any proxy. */
    String url(String basePath, String path) {
      return UIUtils.prependBaseUri(http, basePath, path);
    }
  }

  Page(String prefix) {
    super(prefix);
  }

  abstract Seq<Node> html(Request request);

  abstract Object json(Request request);

  @Override
  public final Seq<Node> render(HttpServletRequest request) {
    return html(new Request(request));
  }

  @Override
  public final JsonAST.JValue renderJson(HttpServletRequest request) {
    return JsonMethods$.MODULE$.fromJsonNode(
        QueryEvent.JSON.valueToTree(json(new Request(request))));
  }
}
