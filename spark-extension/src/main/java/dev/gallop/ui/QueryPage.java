package dev.gallop.ui;

import dev.gallop.decision.Advice;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.ui.UIUtils;
import scala.collection.immutable.Seq;
import scala.xml.Node;

/** One query, with a section for each of its joins. */
final class QueryPage extends Page {
  private record Figure(String title, Function<SideReport, String> text) {}

  private static final List<Figure> SIDE_FIGURES =
      List.of(
          new Figure("Rows in", side -> Widgets.count(side.rows())),
          new Figure("Pages read", side -> Widgets.count(side.pagesRead())),
          new Figure("Pages skipped", side -> Widgets.count(side.pagesSkipped())),
          new Figure("Bytes read", side -> Widgets.bytes(side.bytesRead())),
          new Figure("Bytes skipped", side -> Widgets.bytes(side.bytesSkipped())));

  private final GallopTab tab;

  QueryPage(GallopTab tab) {
    super("query");
    this.tab = tab;
  }

  @Override
  Object json(Request request) {
    long id = idOf(request);
    return find(id).orElseThrow(() -> new IllegalArgumentException(missing(id)));
  }

  @Override
  Seq<Node> html(Request request) {
    long id = idOf(request);
    Html content =
        find(id).map(query -> content(request, query)).orElseGet(() -> Html.of("div", missing(id)));
    return tab.frame(request, "Joins of Query " + id, content);
  }

  private static long idOf(Request request) {
    if (request.parameter("id") == null) {
      throw new IllegalArgumentException("The parameter id is missing");
    }
    return Parameters.number(request, "id", 0, 0);
  }

  private Optional<QueryReport> find(long id) {
    return tab.queries().stream().filter(query -> query.executionId() == id).findFirst();
  }

  private static String missing(long id) {
    return "Query " + id + " had no join, or is no longer retained.";
  }

  private Html content(Request request, QueryReport query) {
    Html summary =
        Html.of(
                "div",
                entry("Description", query.description()),
                entry("Submitted", UIUtils.formatDate(query.startTime())),
                entry("Duration", Widgets.progress(query)),
                tab.sqlLink(request, query.executionId(), "SQL plan"),
                Html.link(tab.url(request, "query/json/?id=" + query.executionId()), "JSON"))
            .styled("gallop-summary");
    return Html.of("div", summary, query.joins().stream().map(QueryPage::section).toList());
  }

  private static Html entry(String label, Object value) {
    return Html.of("span", Html.of("strong", label, ": "), value);
  }

  private static Html section(JoinReport join) {
    Html section =
        Html.of(
            "section",
            Html.of("h4", "Join ", join.joinId(), ": ", join.join(), " ", Widgets.operator(join)),
            Html.of(
                "p",
                join.byGallop()
                    ? StringUtils.capitalize(join.strategy())
                    : "Left to Spark: " + join.strategy(),
                "."));
    if (!join.condition().isEmpty()) {
      section.add(Html.of("p", entry("Condition", Html.of("code", join.condition()))));
    }
    return section
        .add(join.advice().stream().map(QueryPage::advice).toList())
        .add(figures(join), sides(join), Pictures.of(join))
        .with("id", "join-" + join.joinId());
  }

  private static Html advice(Advice advice) {
    Html box = Html.of("div", advice.text()).styled("gallop-advice");
    return advice.statement() == null
        ? box
        : box.add(Html.of("pre", advice.statement()).with("title", "Click to select"));
  }

  private static Html figures(JoinReport join) {
    Html figures = Html.of("div", Widgets.figure("Rows out", Widgets.count(join.rowsOut())));
    if (join.byGallop()) {
      figures.add(
          Widgets.figure("Shuffles avoided", Widgets.count(join.shufflesAvoided())),
          Widgets.figure("Sorts avoided", Widgets.count(join.sortsAvoided())),
          Widgets.figure("Time in all tasks", Widgets.duration(join.timeMs())),
          Widgets.figure("Peak task memory", Widgets.bytes(join.peakMemory())));
    }
    if (join.spilledBytes() != null) {
      figures.add(Widgets.figure("Spilled", Widgets.bytes(join.spilledBytes())));
    }
    return figures.styled("gallop-figures");
  }

  private static Html sides(JoinReport join) {
    boolean hasPages = join.sides().stream().anyMatch(side -> side.pagesRead() != null);
    List<Figure> figures = hasPages ? SIDE_FIGURES : SIDE_FIGURES.subList(0, 1);
    Html header = Html.of("tr");
    Stream.of("Side", "Table", "Placement", "Order from")
        .forEach(title -> header.add(Html.of("th", title)));
    figures.forEach(figure -> header.add(Html.of("th", figure.title).styled("gallop-number")));
    return Widgets.table(
        header,
        List.of(side("Left", join.leftSide(), figures), side("Right", join.rightSide(), figures)));
  }

  private static Html side(String label, SideReport side, List<Figure> figures) {
    Html table = Html.of("td", Html.of("strong", side.name()));
    if (side.location() != null) {
      table.add(Html.of("div", side.location()).styled("gallop-muted gallop-location"));
    }
    return Html.of(
        "tr",
        Html.of("td", label),
        table,
        Html.of("td", Widgets.placement(side)).styled("gallop-nowrap"),
        Html.of(
            "td", side.order().isEmpty() ? Widgets.UNKNOWN : StringUtils.capitalize(side.order())),
        figures.stream().map(figure -> Widgets.number(figure.text.apply(side))).toList());
  }
}
