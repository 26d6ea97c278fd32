package dev.gallop.ui;

import java.util.Locale;
import org.apache.spark.ui.UIUtils;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** Figures and small parts that the pages share. */
final class Widgets {
  static final String UNKNOWN = "–";

  private Widgets() {}

  static String count(@Nullable Number value) {
    return value == null ? UNKNOWN : String.format(Locale.ROOT, "%,d", value.longValue());
  }

  static String bytes(@Nullable Long value) {
    if (value == null) {
      return UNKNOWN;
    }
    return value < 1024 ? value + " B" : Utils.bytesToString(value);
  }

  static String duration(@Nullable Long millis) {
    return millis == null ? UNKNOWN : UIUtils.formatDuration(millis);
  }

  /** How long a query took, and its status unless it completed. */
  static Html progress(QueryReport query) {
    return switch (query.status()) {
      case RUNNING -> Html.of("span", "Running").styled("gallop-tag gallop-running");
      case COMPLETED -> Html.of("span", duration(query.durationMs()));
      case FAILED ->
          Html.of("span", "Failed after ", duration(query.durationMs()))
              .styled("gallop-tag gallop-failed");
    };
  }

  static Html operator(JoinReport join) {
    return Html.of("span", join.operator())
        .styled(join.byGallop() ? "gallop-tag gallop-taken" : "gallop-tag gallop-declined");
  }

  static String placement(SideReport side) {
    return switch (side.placement()) {
      case IN_PLACE -> "Read in place";
      case LOCAL -> "Not shuffled";
      case SHUFFLED -> "Shuffled";
      case BROADCAST -> "Broadcast";
      case BY_SPARK -> "Chosen by Spark";
    };
  }

  static Html figure(String label, String value) {
    return Html.of("div", Html.of("strong", value), Html.of("span", label));
  }

  static Html table(Html header, Object rows) {
    return Html.of("table", Html.of("thead", header), Html.of("tbody", rows))
        .styled("table table-bordered table-sm table-striped");
  }

  static Html number(Object text) {
    return Html.of("td", text).styled("gallop-number");
  }
}
