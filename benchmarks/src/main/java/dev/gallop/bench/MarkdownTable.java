package dev.gallop.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A Markdown table, padded so that it also reads well in a terminal. */
final class MarkdownTable {
  private MarkdownTable() {}

  static String render(List<String> header, List<List<String>> rows) {
    List<List<String>> lines = new ArrayList<>(rows);
    lines.add(0, header);
    int[] widths =
        IntStream.range(0, header.size())
            .map(column ->
                lines.stream().mapToInt(line -> line.get(column).length()).max().orElseThrow())
            .toArray();
    lines.add(1, IntStream.of(widths).mapToObj(width -> "-".repeat(width - 1) + ":").toList());
    return lines.stream().map(line -> renderLine(line, widths)).collect(joining());
  }

  private static String renderLine(List<String> cells, int[] widths) {
    return IntStream.range(0, widths.length)
        .mapToObj(
            column -> " ".repeat(widths[column] - cells.get(column).length()) + cells.get(column))
        .collect(joining(" | ", "| ", " |\n"));
  }
}
