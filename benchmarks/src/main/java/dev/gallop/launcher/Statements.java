package dev.gallop.launcher;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/** Cuts SQL text into statements, with Spark's own idea of strings, identifiers and comments. */
final class Statements {
  private Statements() {}

  /**
   * The statements, without their semicolons and leaving out those that are only comments. A {@code
   * BEGIN ... END} script has semicolons of its own, and takes the rest of the text.
   */
  static List<String> split(String text) {
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(text)));
    lexer.removeErrorListeners();
    List<String> statements = new ArrayList<>();
    StringBuilder statement = new StringBuilder();
    boolean hasCode = false;
    boolean inScript = false;
    for (Token token : lexer.getAllTokens()) {
      inScript |= !hasCode && token.getText().equalsIgnoreCase("BEGIN");
      if (token.getText().equals(";") && !inScript) {
        if (hasCode) {
          statements.add(statement.toString().strip());
        }
        statement.setLength(0);
        hasCode = false;
      } else {
        statement.append(token.getText());
        hasCode |= token.getChannel() == Token.DEFAULT_CHANNEL;
      }
    }
    // An unclosed comment may have swallowed statements: let Spark report it.
    if (hasCode || lexer.has_unclosed_bracketed_comment) {
      statements.add(statement.toString().strip());
    }
    return statements;
  }
}
