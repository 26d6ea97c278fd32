package dev.gallop.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads workload files. After a heading of comments, a file holds these entries:
 *
 * <pre>
 * -- table NAME [LAYOUT]          then the Spark SQL that gives its rows; see Layout
 * -- query NAME: DESCRIPTION      then its SQL, and after that any of:
 * -- on ENGINES                   then the SQL that these engines run instead
 * -- set ENGINES: KEY=VALUE       a setting for these engines
 * -- skip ENGINES: REASON
 * -- write sorted by COLUMNS      see Query
 * -- write the result             see Query
 * </pre>
 *
 * <p>SQL ends with a semicolon. In it, <code>${n}</code> is the scale, and <code>${3: c#}</code> is
 * {@code c1, c2, c3}. It reads the tables whose names occur in it.
 */
final class WorkloadParser {
  private static final String SQL = "\\R(?s:(.+));\\s*";
  private static final Pattern ENTRY_START = Pattern.compile("(?m)^(?=-- (?:table|query) )");
  private static final Pattern PART_START = Pattern.compile("(?m)^(?=-- )");
  private static final Pattern TABLE = Pattern.compile("-- table (\\w+) ?(.*)" + SQL);
  private static final Pattern QUERY = Pattern.compile("-- query (\\w+): .+" + SQL);
  private static final Pattern ON = Pattern.compile("-- on (.+)" + SQL);
  private static final Pattern SET = Pattern.compile("-- set (.+?): (.+?)=(.+)\\s*");
  private static final Pattern SKIP = Pattern.compile("-- skip (.+?): (.+)\\s*");
  private static final Pattern WRITE = Pattern.compile("-- write sorted by (.+)\\s*");
  private static final Pattern REPEAT = Pattern.compile("\\$\\{(\\d+): ([^}]+)}");

  private final Map<String, Table> tables = new LinkedHashMap<>();

  private WorkloadParser() {}

  /** Takes each topic's text. A table may read those before it, and a query any. */
  static List<Query> parse(Map<String, String> topics, long scale) {
    WorkloadParser parser = new WorkloadParser();
    for (String text : topics.values()) {
      entries(text, "table", scale).forEach(parser::addTable);
    }
    List<Query> queries = new ArrayList<>();
    topics.forEach((topic, text) ->
        entries(text, "query", scale).forEach(entry -> queries.add(parser.query(topic, entry))));
    return queries;
  }

  private static Stream<String> entries(String text, String kind, long scale) {
    return ENTRY_START
        .splitAsStream(text)
        .filter(entry -> entry.startsWith("-- " + kind + " "))
        .map(entry -> expand(entry, scale));
  }

  private static String expand(String entry, long scale) {
    return REPEAT
        .matcher(entry.replace("${n}", Long.toString(scale)))
        .replaceAll(repeat ->
            IntStream.rangeClosed(1, Integer.parseInt(repeat.group(1)))
                .mapToObj(number -> repeat.group(2).replace("#", Integer.toString(number)))
                .map(Matcher::quoteReplacement)
                .collect(joining(", ")));
  }

  private void addTable(String entry) {
    Matcher table = match(TABLE, entry);
    String name = table.group(1);
    String sql = table.group(3);
    if (tables.put(name, new Table(name, Layout.parse(table.group(2)), sql, tablesIn(sql)))
        != null) {
      throw new IllegalArgumentException("Two workloads define the table " + name);
    }
  }

  private Query query(String topic, String entry) {
    List<String> parts = PART_START.splitAsStream(entry).toList();
    Matcher head = match(QUERY, parts.getFirst());
    Map<Engine, String> rewrites = new EnumMap<>(Engine.class);
    Map<Engine, Map<String, String>> settings = new EnumMap<>(Engine.class);
    Map<Engine, String> skipped = new EnumMap<>(Engine.class);
    String writeOrder = null;
    boolean writesResult = false;
    for (String part : parts.subList(1, parts.size())) {
      if (part.startsWith("-- on ")) {
        Matcher on = match(ON, part);
        engines(on).forEach(engine -> rewrites.put(engine, on.group(2)));
      } else if (part.startsWith("-- set ")) {
        Matcher set = match(SET, part);
        for (Engine engine : engines(set)) {
          settings.computeIfAbsent(engine, _ -> new HashMap<>()).put(set.group(2), set.group(3));
        }
      } else if (part.startsWith("-- skip ")) {
        Matcher skip = match(SKIP, part);
        engines(skip).forEach(engine -> skipped.put(engine, skip.group(2)));
      } else if (part.strip().equals("-- write the result")) {
        writesResult = true;
      } else {
        writeOrder = match(WRITE, part).group(1);
      }
    }
    String sql = head.group(2);
    return new Query(
        head.group(1),
        topic,
        sql,
        tablesIn(sql),
        rewrites,
        settings,
        skipped,
        writeOrder,
        writesResult);
  }

  private List<Table> tablesIn(String sql) {
    Set<String> words = new HashSet<>(List.of(sql.split("\\W+", -1)));
    return tables.values().stream().filter(table -> words.contains(table.name())).toList();
  }

  private static List<Engine> engines(Matcher part) {
    return Stream.of(part.group(1).toUpperCase(Locale.ROOT).split(", ", -1))
        .map(Engine::valueOf)
        .toList();
  }

  private static Matcher match(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("Malformed workload: " + text.strip());
    }
    return matcher;
  }
}
