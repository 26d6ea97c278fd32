package dev.gallop.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class FailuresTest {
  @Test
  void keepsCausesThatAddSomething() {
    Exception cause = new IOException("bad footer");
    assertThat(Failures.describe(new RuntimeException("Cannot read x", cause)))
        .isEqualTo("Cannot read x\nCaused by: bad footer");
    assertThat(Failures.describe(new RuntimeException("Cannot read x: bad footer", cause)))
        .isEqualTo("Cannot read x: bad footer");
  }

  @Test
  void leavesOutSparksWrapperAndItsStackTrace() {
    String wrapper = "Job aborted due to stage failure: bad footer\n\tat a.B.c(B.java:1)";
    assertThat(Failures.describe(new RuntimeException(wrapper, new IOException("bad footer"))))
        .isEqualTo("bad footer");
    assertThat(Failures.describe(new RuntimeException(wrapper)))
        .isEqualTo("Job aborted due to stage failure: bad footer");
  }
}
