package dev.gallop.bench;

import com.google.common.base.Splitter;
import com.google.common.xml.XmlEscapers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws warm times as SVG: a panel for each query, with a bar for each engine. */
public final class Chart {
  private static final int COLUMNS = 3;
  private static final int PANEL_WIDTH = 290;
  private static final int LABEL_WIDTH = 58;
  private static final int LONGEST_BAR = 165;
  private static final int LINE = 18;

  /** The colours are of middling lightness, so that they show on a white page and a black one. */
  private static final String STYLE =
      "text{font:12px sans-serif;fill:#768390}rect{fill:#768390;opacity:.55}"
          + ".query{font-size:14px;font-weight:bold}"
          + ".gallop{fill:#d95f0e;opacity:1;font-weight:bold}";

  private final Map<String, Map<Engine, Double>> times = new LinkedHashMap<>();

  /**
   * Reads each Markdown table that has a column for Gallop, as a report's first table does. A later
   * time replaces an earlier one.
   */
  public void read(String markdown) {
    List<String> header = List.of();
    for (String line : markdown.lines().toList()) {
      List<String> cells =
          Splitter.on('|').trimResults().splitToList(line.replaceAll("[`*†]", "").strip());
      if (!line.startsWith("|")) {
        header = List.of();
      } else if (header.isEmpty()) {
        header = cells.stream().map(cell -> cell.toLowerCase(Locale.ROOT)).toList();
      } else if (header.contains(Engine.GALLOP.toString())) {
        readRow(header, cells);
      }
    }
  }

  private void readRow(List<String> header, List<String> cells) {
    for (Engine engine : Engine.values()) {
      int column = header.indexOf(engine.toString());
      if (column > 0 && column < cells.size() && cells.get(column).matches("\\d+(\\.\\d+)?")) {
        times
            .computeIfAbsent(cells.get(1), _ -> new EnumMap<>(Engine.class))
            .put(engine, Double.valueOf(cells.get(column)));
      }
    }
  }

  /** Draws these queries, or with none, all. */
  public String svg(List<String> queries) {
    List<String> names = queries.isEmpty() ? List.copyOf(times.keySet()) : queries;
    if (names.isEmpty()) {
      throw new IllegalArgumentException("No table of times has a column for Gallop");
    }
    StringBuilder panels = new StringBuilder();
    int top = 2 * LINE;
    for (int first = 0; first < names.size(); first += COLUMNS) {
      int bars = 0;
      for (int i = first; i < Math.min(first + COLUMNS, names.size()); i++) {
        panels.append(panel(names.get(i), (i - first) * PANEL_WIDTH, top));
        bars = Math.max(bars, timesOf(names.get(i)).size());
      }
      top += (bars + 2) * LINE;
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %2$d" width="%1$d" height="%2$d" role="img">
        <title>%3$s</title>
        <style>%4$s</style>
        <text y="14">%3$s</text>
        %5$s</svg>
        """,
        Math.min(COLUMNS, Math.max(2, names.size())) * PANEL_WIDTH,
        top - LINE / 2,
        "Seconds for a warm run; shorter is better. Each query has its own scale.",
        STYLE,
        panels);
  }

  private String panel(String query, int left, int top) {
    Map<Engine, Double> seconds = timesOf(query);
    double longest = Collections.max(seconds.values());
    StringBuilder svg =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "<g transform=\"translate(%d %d)\"><text class=\"query\" y=\"12\">%s</text>\n",
                left,
                top,
                XmlEscapers.xmlContentEscaper().escape(query)));
    int y = LINE + 2;
    for (var bar : seconds.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
      long width = Math.max(1, Math.round(LONGEST_BAR * bar.getValue() / longest));
      svg.append(
          String.format(
              Locale.ROOT,
              """
              <text class="%1$s" y="%3$d">%2$s</text>\
              <rect class="%1$s" x="%5$d" y="%4$d" width="%6$d" height="13"/>\
              <text class="%1$s" x="%7$d" y="%3$d">%8$s</text>
              """,
              bar.getKey(),
              bar.getKey().title(),
              y + 11,
              y,
              LABEL_WIDTH,
              width,
              LABEL_WIDTH + width + 5,
              BigDecimal.valueOf(bar.getValue()).round(new MathContext(3)).toPlainString()));
      y += LINE;
    }
    return svg.append("</g>\n").toString();
  }

  private Map<Engine, Double> timesOf(String query) {
    Map<Engine, Double> seconds = times.get(query);
    if (seconds == null) {
      throw new IllegalArgumentException(
          "There are no times for '" + query + "'; choose from " + times.keySet());
    }
    return seconds;
  }
}
