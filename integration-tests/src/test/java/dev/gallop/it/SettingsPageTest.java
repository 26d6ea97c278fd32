package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.GallopSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Checks the table in docs/settings.md, or with {@code -Dgallop.updateDocs} writes it. */
final class SettingsPageTest {
  private static final Pattern TABLE = Pattern.compile("(?m)^\\| Setting .*\\n(\\|.*\\n)*");

  @Test
  void theTableMatchesTheDefinitions() throws IOException {
    Path page = Path.of(System.getProperty("gallop.root"), "docs", "settings.md");
    if (Boolean.getBoolean("gallop.updateDocs")) {
      Matcher old = TABLE.matcher(Files.readString(page));
      Files.writeString(page, old.replaceFirst(Matcher.quoteReplacement(table())));
    }
    Matcher written = TABLE.matcher(Files.readString(page));
    assertThat(written.find() ? written.group() : "")
        .as("docs/settings.md is stale. Run this test with -Dgallop.updateDocs")
        .isEqualTo(table());
  }

  private static String table() {
    return GallopSettings.ALL.stream()
        .map(setting ->
            "| `%s` | `%s` | %s | %s |\n"
                .formatted(
                    setting.key(), setting.fallback(), setting.expected(), setting.meaning()))
        .collect(
            Collectors.joining(
                "", "| Setting | Default | Values | Meaning |\n|---|---|---|---|\n", ""));
  }
}
