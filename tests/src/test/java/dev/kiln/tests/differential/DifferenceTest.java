package dev.kiln.tests.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class DifferenceTest {
  @Test
  void namesTheFirstElementThatDiffers() {
    assertThat(between(new int[][] {{1}, {2, 3, 4}}, new int[][] {{1}, {2, 5, 6}}, 0))
        .hasValue("a[1][1]: Java gives 3, Kiln 5");
  }

  @Test
  void tellsTheZerosApartButNotTheNaNs() {
    assertThat(between(new float[] {0f}, new float[] {-0f}, 0)).isPresent();
    assertThat(between(new float[] {Float.NaN}, new float[] {Float.intBitsToFloat(-1)}, 0))
        .isEmpty();
  }

  @Test
  void allowsOnlyTheUlpsAskedFor() {
    double next = Math.nextUp(1.0);
    assertThat(between(1.0, next, 0)).isPresent();
    assertThat(between(1.0, next, 1)).isEmpty();
    assertThat(between(1.0, Math.nextUp(next), 1)).isPresent();
    assertThat(between(Double.POSITIVE_INFINITY, 1.0, 1)).isPresent();
  }

  private static Optional<String> between(Object wanted, Object actual, int ulps) {
    var difference = new Difference(ulps);
    difference.compare("a", wanted, actual);
    return difference.first();
  }
}
