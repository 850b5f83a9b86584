package dev.kiln.examples.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class HarnessTest {
  private final Check check = new Check(line -> {});

  @Test
  void aDifferenceIsFoundAndNamed() {
    fails(() -> check.same("a", new float[] {0f}, new float[] {-0f}), "a[0] is 0.0, not -0.0");
    fails(() -> check.same("a", new int[2], new int[3]), "a.length is 2, not 3");
    fails(
        () -> check.same("a", List.of(new int[] {1, 2}), List.of(new int[] {1, 3})),
        "a[0][1] is 2, not 3");
    fails(() -> check.close("a", new float[] {1, Float.NaN}, new float[] {1, 2}, 9), "a[1] is NaN");
    fails(() -> check.close("a", new double[] {1.2}, new double[] {1}, 0.1), "a[0] is 1.2");
    fails(() -> check.atMost("a", Double.NaN, 1), "a: NaN");
    assertThat(check.passed()).isZero();
  }

  @Test
  void longWorkShowsHowFarItHasCome() throws InterruptedException {
    var log = new StringWriter();
    try (var progress = new Progress(new PrintWriter(log), "Java", false, Duration.ofMillis(1))) {
      progress.reached(0.25);
      for (int wait = 0; wait < 10_000 && !log.toString().contains("%"); wait++) {
        Thread.sleep(1);
      }
    }
    assertThat(log.toString()).contains("Java: warming up, 25%");
  }

  private static void fails(ThrowingCallable work, String message) {
    assertThatExceptionOfType(Mismatch.class).isThrownBy(work).withMessageStartingWith(message);
  }
}
