package dev.gallop.asof.syntax;

import dev.gallop.datasource.sql.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;
import org.apache.spark.sql.catalyst.trees.Origin;

/**
 * SQL text with its as-of clauses edited as {@link Markers} says. Every edit keeps the length, so
 * positions in Spark's messages stay true.
 */
final class AsOfText {
  private static final Set<String> OTHER_TYPES =
      Set.of("RIGHT", "FULL", "CROSS", "NATURAL", "SEMI", "ANTI");
  private static final Set<String> OWN_TYPES = Set.of("INNER", "LEFT", "OUTER");
  private static final Set<String> AFTER_RELATION = Set.of("ON", "USING", "JOIN", ")", ";", "");

  /** Tokens that are ordinary SQL if they parse, and otherwise most likely this mistake. */
  private record Suspect(Token first, Token last, String message) {}

  private final String original;
  private final List<? extends Token> tokens;

  /** The lexer counts in code points. */
  private final int[] characters;

  private final List<Suspect> suspects = new ArrayList<>();
  private final String edited;

  AsOfText(String text) {
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(text)));
    lexer.removeErrorListeners();
    this.original = text;
    this.tokens =
        lexer.getAllTokens().stream()
            .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
            .toList();
    this.characters = text.codePoints().toArray();
    for (int at = 0; at < tokens.size(); at++) {
      if (word(at).equals("ASOF") && word(at + 1).equals("JOIN")) {
        editClause(at);
      } else if (word(at).equals("ASOF") && OWN_TYPES.contains(word(at + 1))) {
        int end = endOfRelation(at + 4);
        suspect(
            at,
            word(end).equals("MATCH_CONDITION") ? closingBracket(end + 1) : at + 1,
            "The join type comes first: write LEFT ASOF JOIN.");
      }
    }
    this.edited = new String(characters, 0, characters.length);
  }

  String edited() {
    return edited;
  }

  boolean isEdited() {
    return !edited.equals(original);
  }

  /** What the user wrote for a part of the edited text, or the same part if it is not one. */
  String restore(String part) {
    int start = part.contains(Markers.MATCH) ? edited.indexOf(part) : -1;
    return start < 0 ? part : original.substring(start, start + part.length());
  }

  /** Throws a clearer error than a syntax error at some place, if there is one. */
  void explain(Origin place) {
    if (place.line().isEmpty() || place.startPosition().isEmpty()) {
      return;
    }
    long position = position((Integer) place.line().get(), (Integer) place.startPosition().get());
    for (Suspect suspect : suspects) {
      if (position(suspect.first) <= position && position <= position(suspect.last)) {
        throw mistake(suspect.first, suspect.message);
      }
    }
  }

  private void editClause(int asOf) {
    int match = endOfRelation(asOf + 2);
    if (!word(match).equals("MATCH_CONDITION")) {
      suspect(
          asOf,
          match,
          "ASOF JOIN needs MATCH_CONDITION (left_time >= right_time) after its right side.");
      return;
    }
    checkType(asOf);
    replace(asOf, "    ");
    replace(match, "ON `" + Markers.MATCH + "`=");
    int next = closingBracket(match + 1) + 1;
    if (word(next).equals("ON")) {
      replace(next, "OR");
    } else if (word(next).equals("USING") && word(closingBracket(next + 1)).equals(")")) {
      Token end = tokens.get(closingBracket(next + 1));
      for (int i = tokens.get(next).getStopIndex(); i < end.getStartIndex(); i++) {
        characters[i] = characters[i] == '`' ? Markers.QUOTE : characters[i];
      }
      replace(next, "OR `" + Markers.USING);
      characters[end.getStartIndex()] = '`';
    }
  }

  private void checkType(int asOf) {
    int before = asOf - 1;
    while (OWN_TYPES.contains(word(before))) {
      before--;
    }
    if (OTHER_TYPES.contains(word(before)) && !word(before - 1).equals(".")) {
      throw mistake(
          tokens.get(before), "An ASOF JOIN is INNER or LEFT, and cannot be " + word(before) + ".");
    }
    if (word(asOf + 2).equals("LATERAL")) {
      throw mistake(tokens.get(asOf + 2), "The right side of an ASOF JOIN cannot be LATERAL.");
    }
  }

  private int endOfRelation(int start) {
    int at = start;
    while (!AFTER_RELATION.contains(word(at))
        && !(word(at).equals("MATCH_CONDITION") && word(at + 1).equals("("))) {
      at = word(at).equals("(") ? closingBracket(at) + 1 : at + 1;
    }
    return at;
  }

  /** The token that closes a bracket, or one past the last if there is none. */
  private int closingBracket(int opening) {
    int depth = 0;
    for (int at = opening; at < tokens.size() && word(opening).equals("("); at++) {
      depth += word(at).equals("(") ? 1 : word(at).equals(")") ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    return tokens.size();
  }

  private String word(int at) {
    return at >= 0 && at < tokens.size() ? tokens.get(at).getText().toUpperCase(Locale.ROOT) : "";
  }

  private void replace(int token, String text) {
    for (int i = 0; i < text.length(); i++) {
      characters[tokens.get(token).getStartIndex() + i] = text.charAt(i);
    }
  }

  private void suspect(int first, int last, String message) {
    suspects.add(
        new Suspect(tokens.get(first), tokens.get(Math.min(last, tokens.size() - 1)), message));
  }

  private static long position(Token token) {
    return position(token.getLine(), token.getCharPositionInLine());
  }

  private static long position(int line, int column) {
    return (long) line << Integer.SIZE | column;
  }

  private static RuntimeException mistake(Token at, String message) {
    return Mistakes.raise(
        message, Scala.option(at.getLine()), Scala.option(at.getCharPositionInLine()));
  }
}
