package dev.gallop.ui;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.apache.spark.ui.UIUtils;
import scala.collection.immutable.Seq;
import scala.xml.Node;

/** All queries with joins, under their totals. */
final class QueryListPage extends Page {
  private static final int PAGE_SIZE = 50;
  private static final int MAX_JOINS_SHOWN = 6;

  /** A number that each query has. It is a column, and its sum is one of the totals. */
  private record Figure(
      String key, String title, ToLongFunction<QueryReport> value, LongFunction<String> format) {}

  private static final List<Figure> FIGURES =
      List.of(
          new Figure(
              "shuffles",
              "Shuffles avoided",
              query -> query.total(JoinReport::shufflesAvoided),
              Widgets::count),
          new Figure(
              "sorts",
              "Sorts avoided",
              query -> query.total(JoinReport::sortsAvoided),
              Widgets::count),
          new Figure(
              "read", "Read", query -> query.totalOfSides(SideReport::bytesRead), Widgets::bytes),
          new Figure(
              "skipped",
              "Skipped",
              query -> query.totalOfSides(SideReport::bytesSkipped),
              Widgets::bytes),
          new Figure(
              "spilled",
              "Spilled",
              query -> query.total(JoinReport::spilledBytes),
              Widgets::bytes));

  private record Column(String key, String title, Comparator<QueryReport> order) {}

  private static final List<Column> COLUMNS = columns();

  /** The part of the list that a request asks for. Pages count from 1. */
  private record View(Column sort, boolean descending, long page, long size) {
    static View of(Request request) {
      String key = Objects.requireNonNullElse(request.parameter("sort"), COLUMNS.get(0).key);
      Column sort =
          COLUMNS.stream()
              .filter(column -> column.key.equals(key))
              .findFirst()
              .orElseThrow(() -> new IllegalArgumentException("There is no column '" + key + "'"));
      return new View(
          sort,
          !"false".equals(request.parameter("desc")),
          Parameters.number(request, "page", 1, 1),
          Parameters.number(request, "size", 1, PAGE_SIZE));
    }

    View at(long newPage) {
      return new View(sort, descending, newPage, size);
    }

    String query() {
      return "?sort=" + sort.key + "&desc=" + descending + "&page=" + page + "&size=" + size;
    }
  }

  private final GallopTab tab;

  QueryListPage(GallopTab tab) {
    super("");
    this.tab = tab;
  }

  @Override
  Object json(Request request) {
    return new Document(QueryEvent.VERSION, tab.queries());
  }

  /** The page as JSON. */
  record Document(int version, List<QueryReport> queries) {}

  @Override
  Seq<Node> html(Request request) {
    List<QueryReport> queries = tab.queries();
    Html content = Html.of("div", totals(queries));
    if (queries.isEmpty()) {
      content.add(Html.of("p", "No query with a join has run yet, or spark.gallop.mode is off."));
      return tab.frame(request, "Gallop", content);
    }
    View asked = View.of(request);
    long pages = (queries.size() - 1) / asked.size + 1;
    View view = asked.at(Math.min(asked.page, pages));
    List<Html> rows =
        queries.stream()
            .sorted(view.descending ? view.sort.order.reversed() : view.sort.order)
            .skip((view.page - 1) * view.size)
            .limit(view.size)
            .map(query -> row(request, query))
            .toList();
    content.add(
        Html.of("h4", "Queries with joins (", Widgets.count(queries.size()), ")"),
        Widgets.table(header(request, view), rows).with("id", "gallop-queries"),
        Html.of("div", pager(request, view, pages), Html.link(tab.url(request, "json/"), "JSON"))
            .styled("gallop-footer"));
    return tab.frame(request, "Gallop", content);
  }

  private static List<Column> columns() {
    List<Column> columns =
        new ArrayList<>(
            List.of(
                new Column("id", "ID", Comparator.comparingLong(QueryReport::executionId)),
                new Column(
                    "description", "Description", Comparator.comparing(QueryReport::description)),
                new Column(
                    "submitted", "Submitted", Comparator.comparingLong(QueryReport::startTime)),
                new Column(
                    "duration",
                    "Duration",
                    Comparator.comparing(
                        query -> Objects.requireNonNullElse(query.durationMs(), Long.MAX_VALUE))),
                new Column(
                    "joins", "Joins", Comparator.comparingLong(QueryListPage::joinsByGallop))));
    FIGURES.forEach(figure ->
        columns.add(new Column(figure.key, figure.title, Comparator.comparingLong(figure.value))));
    return columns;
  }

  private static long joinsByGallop(QueryReport query) {
    return query.joins().stream().filter(JoinReport::byGallop).count();
  }

  private static Html totals(List<QueryReport> queries) {
    long joins = queries.stream().mapToLong(query -> query.joins().size()).sum();
    long taken = queries.stream().mapToLong(QueryListPage::joinsByGallop).sum();
    Html totals =
        Html.of(
            "div",
            Widgets.figure("Joins run by Gallop", Widgets.count(taken)),
            Widgets.figure("Left to Spark", Widgets.count(joins - taken)));
    for (Figure figure : FIGURES) {
      long sum = queries.stream().mapToLong(figure.value).sum();
      totals.add(Widgets.figure(figure.title, figure.format.apply(sum)));
    }
    return totals.styled("gallop-figures gallop-totals");
  }

  private Html header(Request request, View view) {
    Html header = Html.of("tr");
    for (Column column : COLUMNS) {
      boolean isSorted = column.equals(view.sort);
      View next = new View(column, !(isSorted && view.descending), 1, view.size);
      String arrow = !isSorted ? "" : view.descending ? " ▾" : " ▴";
      header.add(Html.of("th", Html.link(tab.url(request, next.query()), column.title, arrow)));
    }
    return header.add(Html.of("th", "Plan"));
  }

  private Html row(Request request, QueryReport query) {
    String url = tab.url(request, "query/?id=" + query.executionId());
    Html joins = Html.of("td");
    for (JoinReport join : query.joins().stream().limit(MAX_JOINS_SHOWN).toList()) {
      Html line =
          Html.of(
              "div",
              Html.link(url + "#join-" + join.joinId(), Widgets.operator(join))
                  .with("title", join.strategy()),
              " " + join.leftSide().name() + " ⋈ " + join.rightSide().name() + " ");
      if (join.advice().stream().anyMatch(advice -> advice.statement() != null)) {
        line.add(Html.of("span", "advice").styled("gallop-tag gallop-hint"));
      }
      joins.add(line);
    }
    if (query.joins().size() > MAX_JOINS_SHOWN) {
      joins.add(Html.link(url, "and ", query.joins().size() - MAX_JOINS_SHOWN, " more"));
    }
    return Html.of(
        "tr",
        Html.of("td", query.executionId()),
        Html.of("td", Html.link(url, query.description()).styled("gallop-description")),
        Html.of("td", UIUtils.formatDate(query.startTime())).styled("gallop-nowrap"),
        Widgets.number(Widgets.progress(query)),
        joins,
        FIGURES.stream()
            .map(figure -> Widgets.number(figure.format.apply(figure.value.applyAsLong(query))))
            .toList(),
        Html.of("td", tab.sqlLink(request, query.executionId(), "SQL")));
  }

  /** The first page, the last, and those near this one. */
  private Html pager(Request request, View view, long pages) {
    Html pager = Html.of("ul").styled("pagination pagination-sm");
    for (long page = 1; pages > 1 && page <= pages; page++) {
      long distance = Math.abs(page - view.page);
      boolean isEnd = page == 1 || page == pages;
      if (distance <= 3 || isEnd) {
        Html link = Html.link(tab.url(request, view.at(page).query()), page).styled("page-link");
        pager.add(Html.of("li", link).styled(distance == 0 ? "page-item active" : "page-item"));
      } else if (distance == 4) {
        pager.add(
            Html.of("li", Html.of("span", "…").styled("page-link")).styled("page-item disabled"));
      }
    }
    return pager;
  }
}
