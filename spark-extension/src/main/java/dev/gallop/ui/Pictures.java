package dev.gallop.ui;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Draws a join's zones and its rows per task as SVG. Lengths are pixels, or percent of the width.
 */
final class Pictures {
  private static final int CAPTION = 20;
  private static final int TRACK = 72;
  private static final int HEIGHT = 2 * (CAPTION + TRACK);
  private static final int AXIS = 20;

  /** A few tasks would otherwise fill the picture with one colour. */
  private static final double MAX_BAR_PERCENT = 12.5;

  private static final Pattern RUN = Pattern.compile("(\\S)\\1*");

  private Pictures() {}

  static Html of(JoinReport join) {
    Html pictures = Html.of("div").styled("gallop-pictures");
    if (join.zones() != null) {
      pictures.add(zones(join, join.zones()));
    }
    if (!join.rowsPerTask().isEmpty()) {
      pictures.add(tasks(join, join.zones() == null ? CAPTION + TRACK : HEIGHT));
    }
    return pictures;
  }

  private static Html zones(JoinReport join, ZoneChart chart) {
    Html svg = svg("Zones of both sides along the key", HEIGHT);
    double column = 100.0 / Math.max(1, chart.columns());
    track(svg, join.leftSide(), chart.left(), "gallop-left", 0, column);
    track(svg, join.rightSide(), chart.right(), "gallop-right", CAPTION + TRACK, column);
    for (int splitter : chart.splitters()) {
      for (int top : List.of(CAPTION, HEIGHT - TRACK)) {
        svg.add(line(splitter * column, top, top + TRACK).styled("gallop-splitter"));
      }
    }
    for (ZoneChart.Label label : chart.labels()) {
      double at = label.column() * column;
      svg.add(line(at, HEIGHT, HEIGHT + AXIS).styled("gallop-tick"));
      svg.add(text(at, HEIGHT + 15, label.key()).with("dx", 4).styled("gallop-key"));
    }
    if (chart.labels().isEmpty()) {
      svg.add(
          text(0, HEIGHT + 15, "Keys, ascending → (spark.gallop.ui.showKeys shows their values)"));
    }
    Html caption =
        Html.of(
            "figcaption",
            Html.of("strong", "Zones along the key"),
            legend("gallop-left", "left"),
            legend("gallop-right", "right"),
            legend("gallop-dropped", "cannot match"),
            legend("gallop-splitter", "a task starts"));
    return Html.of("figure", caption, svg).styled("gallop-zones");
  }

  private static void track(
      Html svg,
      SideReport side,
      ZoneChart.@Nullable Track track,
      String style,
      int top,
      double column) {
    svg.add(box(0, 100, top + CAPTION, TRACK).styled("gallop-track"));
    if (track == null) {
      svg.add(
          text(
              0,
              top + 15,
              side.name()
                  + ": "
                  + Widgets.placement(side).toLowerCase(Locale.ROOT)
                  + ", with no zones of its own"));
      return;
    }
    String facts =
        String.format(
            Locale.ROOT,
            "%s: zones %,d, cannot match %,d, overlap %.1f",
            side.name(),
            track.zones(),
            track.dropped(),
            track.overlap());
    svg.add(text(0, top + 15, facts));
    double height = (double) TRACK / Math.max(1, track.lanes().size());
    for (int lane = 0; lane < track.lanes().size(); lane++) {
      Matcher run = RUN.matcher(track.lanes().get(lane));
      while (run.find()) {
        svg.add(
            box(
                    run.start() * column,
                    run.group().length() * column,
                    top + CAPTION + lane * height,
                    height)
                .styled(run.group().charAt(0) == ZoneChart.READ ? style : "gallop-dropped"));
      }
    }
  }

  private static Html tasks(JoinReport join, int bottom) {
    List<Long> rows = join.rowsPerTask();
    long most = Collections.max(rows);
    double mean = join.rowsOut() == null ? 0 : (double) join.rowsOut() / join.tasks();
    Html svg = svg("Output rows of each task", bottom);
    svg.add(
        text(
            0,
            15,
            most == 0
                ? "No rows"
                : String.format(Locale.ROOT, "Most: %,d, or %.1f × the mean", most, most / mean)),
        box(0, 100, CAPTION, bottom - CAPTION).styled("gallop-track"));
    boolean isGrouped = rows.size() < join.tasks();
    double width = Math.min(MAX_BAR_PERCENT, 100.0 / rows.size());
    double margin = (100 - width * rows.size()) / 2;
    for (int bar = 0; bar < rows.size(); bar++) {
      double height = (bottom - CAPTION - 6.0) * rows.get(bar) / Math.max(1, most);
      String hover = (isGrouped ? "Up to " : "Task " + bar + ": ") + Widgets.count(rows.get(bar));
      svg.add(
          box(margin + (bar + 0.1) * width, 0.8 * width, bottom - height, height)
              .styled("gallop-task")
              .add(Html.of("title", hover, " rows")));
    }
    String note = isGrouped ? " (each bar is the largest of several)" : "";
    svg.add(text(0, bottom + 15, "Tasks: " + Widgets.count(join.tasks()) + note));
    return Html.of("figure", Html.of("figcaption", Html.of("strong", "Rows out per task")), svg)
        .styled("gallop-tasks");
  }

  private static Html legend(String style, String meaning) {
    return Html.of("span", Html.of("i").styled(style), meaning);
  }

  private static Html svg(String description, int bottom) {
    return Html.of("svg")
        .with("width", "100%")
        .with("height", bottom + AXIS)
        .with("role", "img")
        .with("aria-label", description);
  }

  private static Html box(double left, double width, double top, double height) {
    return Html.of("rect")
        .with("x", percent(left))
        .with("width", percent(width))
        .with("y", (float) top)
        .with("height", (float) height);
  }

  private static Html line(double at, int top, int bottom) {
    return Html.of("line")
        .with("x1", percent(at))
        .with("x2", percent(at))
        .with("y1", top)
        .with("y2", bottom);
  }

  private static Html text(double at, int baseline, String text) {
    return Html.of("text", text).with("x", percent(at)).with("y", baseline);
  }

  private static String percent(double value) {
    return String.format(Locale.ROOT, "%.2f%%", value);
  }
}
