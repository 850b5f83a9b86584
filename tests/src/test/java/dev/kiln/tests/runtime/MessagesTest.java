package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** What the cases cannot see: the work-item that is named, an exception's fields, and the limit. */
@SuppressWarnings("DoNotCallSuggester") // Some kernels only throw.
class MessagesTest {
  static final class TooHot extends RuntimeException {
    private static final long serialVersionUID = 1;
    final long degrees;

    TooHot(String message) {
      this(message, 0);
    }

    TooHot(String message, long degrees) {
      super(message);
      this.degrees = degrees;
    }
  }

  @Kernel
  static void all(@Index int i) {
    throw new IllegalStateException(i + " " + -i + " " + (i + 0L) + " " + (i + 0.0));
  }

  private static void cool(long degrees) {
    if (degrees > 5) {
      throw new TooHot("too hot", degrees);
    }
  }

  @Kernel
  static void heat(@Index int i) {
    cool(i);
  }

  @Kernel
  static void whole(@Index int i, int[] x) {
    throw new IllegalStateException(Arrays.toString(x));
  }

  @OnEveryDevice
  void theValuesAreThoseOfTheNamedItemThoughAllFault(Device device) {
    assertThatThrownBy(
            () -> new MessagesTestLauncher(device).all(Range.of(2_000_000).withOffset(1)))
        .hasMessageMatching("(\\d+) -\\1 \\1 \\1\\.0 \\(in kernel .*, work-item \\1\\)");
  }

  @OnEveryDevice
  void anExceptionKeepsItsFieldsAndShowsTheCallsThatLedToIt(Device device) {
    assertThatThrownBy(() -> new MessagesTestLauncher(device).heat(Range.of(7)))
        .isInstanceOfSatisfying(
            TooHot.class,
            thrown -> {
              assertThat(thrown.degrees).isEqualTo(6);
              assertThat(thrown).hasMessage("too hot");
              assertThat(thrown.getSuppressed()[0]).hasMessageEndingWith("work-item 6)");
              assertThat(thrown.getStackTrace())
                  .extracting(StackTraceElement::getMethodName)
                  .startsWith("cool", "heat");
            });
  }

  @Test
  void aMessageWithTooManyValuesSaysSo() {
    var launcher = new MessagesTestLauncher(TestDevices.openCl());
    assertThatThrownBy(() -> launcher.whole(Range.of(1), new int[240]))
        .hasMessageStartingWith(Arrays.toString(new int[240]));
    assertThatThrownBy(() -> launcher.whole(Range.of(1), new int[5000]))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("more than a device sends");
  }
}
