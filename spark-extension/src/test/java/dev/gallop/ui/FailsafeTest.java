package dev.gallop.ui;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Test;

final class FailsafeTest {
  @Test
  void containsTheErrorOfASparkWithOtherInternals() {
    Runnable broken =
        () -> {
          throw new NoSuchMethodError("on purpose");
        };
    assertThatCode(() -> Failsafe.run("attach its tab", broken)).doesNotThrowAnyException();
  }
}
