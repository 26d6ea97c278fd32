package dev.gallop.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
  @Test
  void splitsOnSemicolonsAndDropsEmptyStatements() {
    assertThat(Statements.split(" SET a=b;;\nselect 1 ; -- done\n/* really */"))
        .containsExactly("SET a=b", "select 1");
    assertThat(Statements.split("")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ';'",
        "SELECT \";\"",
        "SELECT 'it\\'s;'",
        "SELECT r'\\'",
        "SELECT 1 AS `a;``b`",
        "SELECT -- it's; a comment\n1",
        "SELECT /* outer /* inner; */ still; */ 1",
        "SELECT /*+ MERGE(t) */ 1",
        "SELECT '🐎;é'",
        "SELECT 1 AS begin"
      })
  void keepsAStatementWhole(String statement) {
    assertThat(Statements.split(statement + "; SELECT 2")).containsExactly(statement, "SELECT 2");
  }

  @Test
  void keepsAScriptWhole() {
    assertThat(Statements.split("SELECT 1; begin SELECT 2; SELECT 3; END"))
        .containsExactly("SELECT 1", "begin SELECT 2; SELECT 3; END");
  }

  @Test
  void leavesAnUnclosedCommentForSparkToReport() {
    assertThat(Statements.split("SELECT 1; /* SELECT 2;"))
        .containsExactly("SELECT 1", "/* SELECT 2;");
  }
}
