package dev.gallop.decision;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.Utils;

/**
 * Lists {@link ExplainSection} among one session's EXPLAIN sections. Spark loads those by name for
 * every query, through the class loader of the query's thread. A thread of Java's common pool
 * cannot see a jar given with {@code --jars}, so once such a thread plans a query, the section is
 * dropped for good.
 */
public final class ExplainHook {
  private static final String SECTION = ExplainSection.class.getName();
  private static final String ENABLED = "spark.gallop.explainSection";

  private ExplainHook() {}

  public static synchronized void install(SQLConf conf) {
    List<String> sections = sections(conf);
    if (Boolean.parseBoolean(conf.getConfString(ENABLED, "true")) && !sections.contains(SECTION)) {
      sections.add(SECTION);
      conf.setConfString(key(), String.join(",", sections));
    }
  }

  /** Must be called on the thread of every query, before it runs. */
  public static void checkThread(SQLConf conf) {
    boolean isOwnLoader =
        Utils.getContextOrSparkClassLoader() == ExplainSection.class.getClassLoader();
    if (!isOwnLoader && !Utils.classIsLoadable(SECTION)) {
      drop(conf);
    }
  }

  private static synchronized void drop(SQLConf conf) {
    conf.setConfString(ENABLED, "false");
    List<String> sections = sections(conf);
    if (sections.remove(SECTION)) {
      conf.setConfString(key(), String.join(",", sections));
    }
  }

  private static List<String> sections(SQLConf conf) {
    List<String> sections = new ArrayList<>();
    if (conf.contains(key()) && !conf.getConfString(key()).isBlank()) {
      sections.addAll(List.of(conf.getConfString(key()).split(",")));
    }
    return sections;
  }

  private static String key() {
    return SQLConf.EXTENDED_EXPLAIN_PROVIDERS().key();
  }
}
