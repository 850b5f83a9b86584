package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares with the definition, on small whole numbers wherever the sums should be exact. */
class ConvolutionTest {
  private static final String REALS = "dev.kiln.kernels.Typed#reals";

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void everyEdgeAndSizeOfOutput(Typed<A> typed) {
    MatrixLayout filter = MatrixLayout.of(3, 4);
    for (Edge edge : Edge.values()) {
      for (MatrixLayout out :
          new MatrixLayout[] {size(37, 71), size(39, 74), size(35, 68), size(50, 9)}) {
        check(typed, size(37, 71), filter, edge, out);
        typed.assertProved();
      }
      check(typed, size(1, 1), filter, edge, size(9, 9));
      check(typed, size(2, 3), filter, edge, size(20, 20));
    }
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void largeFiltersAndSignals(Typed<A> typed) {
    check(typed, size(13, 11), size(19, 35), Edge.MIRROR, size(13, 11));
    check(typed, size(1, 1301), size(1, 301), Edge.REFLECT, size(1, 1301));
    check(typed, size(2, 50), size(1, 1), Edge.WRAP, size(2, 50));
    typed.assertProved();
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void partsOfLargerMatrices(Typed<A> typed) {
    MatrixLayout image = size(30, 40).block(2, 3, 17, 19);
    check(
        typed,
        image,
        size(4, 3).transpose(),
        Edge.CLAMP,
        size(25, 20).block(1, 1, 19, 17).transpose());
    check(typed, image.transpose(), size(5, 9).block(1, 2, 3, 3), Edge.ZERO, size(19, 17));
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void errorIsWithinAUnitForEachWeight(Typed<A> typed) {
    MatrixLayout size = size(20, 30);
    MatrixLayout taps = size(3, 9);
    double[] image = typed.fractions(size.extent(), 1);
    double[] filter = typed.fractions(taps.extent(), 2);
    A out = typed.array(image);
    try (Convolution<A> convolution = open(typed)) {
      convolution.convolve(
          typed.array(image), size, typed.array(filter), taps, Edge.WRAP, out, size);
    }
    for (int i = 0; i < image.length; i++) {
      double exact = sum(image, size, filter, taps, true, Edge.WRAP, size, i / 30, i % 30);
      double scale =
          sum(abs(image), size, abs(filter), taps, true, Edge.WRAP, size, i / 30, i % 30);
      // The sum in Java may err as much again.
      assertThat(Math.abs(typed.doubles(out)[i] - exact))
          .isLessThan(2 * 27 * typed.roundoff() * scale);
    }
  }

  @OnEveryTarget
  void aNanReachesOnlyItsWindows(Target target) {
    float[] image = new float[60];
    image[30] = Float.NaN;
    float[] out = new float[60];
    try (var convolution = target.open(Convolution::ofFloat)) {
      convolution.convolve(
          image, size(60, 1), new float[19], size(19, 1), Edge.ZERO, out, size(60, 1));
    }
    assertThat(IntStream.range(0, 60).filter(i -> Float.isNaN(out[i])))
        .isEqualTo(IntStream.rangeClosed(21, 39).boxed().toList());
  }

  @OnEveryTarget
  void blocksOfOneMatrixMayInterleave(Target target) {
    float[] all = {1, 0, 10, 2, 0, 100};
    MatrixLayout whole = size(2, 3);
    try (var convolution = target.open(Convolution::ofFloat)) {
      convolution.convolve(
          all,
          whole.block(0, 0, 2, 1),
          all,
          whole.block(0, 2, 2, 1),
          Edge.ZERO,
          all,
          whole.block(0, 1, 2, 1));
    }
    assertThat(all).containsExactly(1, 10, 10, 2, 120, 100);
  }

  @OnEveryTarget
  void emptyArguments(Target target) {
    float[] none = {};
    float[] out = {5, 5};
    try (var convolution = target.open(Convolution::ofFloat)) {
      convolution.convolve(
          none, size(0, 3), new float[] {1}, size(1, 1), Edge.WRAP, new float[0], size(0, 3));
      convolution.convolve(
          new float[] {1, 2}, size(1, 2), none, size(0, 0), Edge.WRAP, out, size(1, 2));
      assertThat(out).containsExactly(0, 0);
      out[0] = 5;
      convolution.convolve(
          none, size(0, 0), new float[] {1}, size(1, 1), Edge.ZERO, out, size(1, 2));
      assertThat(out).containsExactly(0, 0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ZERO, 00123400",
    "CLAMP, 11123444",
    "REFLECT, 21123443",
    "MIRROR, 32123432",
    "WRAP, 34123412"
  })
  void edgesAreAsDocumented(Edge edge, String digits) {
    float[] out = new float[8];
    try (var convolution = Convolution.ofFloat(Device.jtp())) {
      convolution.convolve(
          new float[] {1, 2, 3, 4}, size(1, 4), new float[] {1}, size(1, 1), edge, out, size(1, 8));
    }
    assertThat(Spectra.widen(out)).isEqualTo(digits.chars().mapToDouble(c -> c - '0').toArray());
  }

  @Test
  void anImpulseGivesTheFilterOrItsReverse() {
    float[] impulse = {0, 0, 1, 0, 0};
    float[] filter = {1, 2, 3, 4};
    float[] out = new float[5];
    try (var convolution = Convolution.ofFloat(Device.jtp())) {
      convolution.convolve(impulse, size(1, 5), filter, size(1, 4), Edge.ZERO, out, size(1, 5));
      assertThat(out).containsExactly(0, 1, 2, 3, 4);
      convolution.correlate(impulse, size(1, 5), filter, size(1, 4), Edge.ZERO, out, size(1, 5));
      assertThat(out).containsExactly(0, 4, 3, 2, 1);
    }
  }

  @OnEveryTarget
  void threadsShareAnInstance(Target target) {
    Device device = target.device();
    try (var convolution = target.open(Convolution::ofFloat)) {
      IntStream.range(0, 8)
          .parallel()
          .forEach(
              n -> {
                try (CommandQueue queue = device.newQueue();
                    DeviceArray<float[]> all = device.upload(new float[] {n, 1, 2, 3, 0, 0})) {
                  convolution
                      .on(queue)
                      .correlateAsync(
                          all.slice(0, 2),
                          size(1, 2),
                          all.slice(2, 2),
                          size(1, 2),
                          Edge.ZERO,
                          all.slice(4, 2),
                          size(1, 2))
                      .await();
                  assertThat(all.download()).containsExactly(n, 1, 2, 3, 3 * n, 2 * n + 3);
                }
              });
    }
  }

  @Test
  void badArgumentsAreNamed() {
    var convolution = Convolution.ofFloat(Device.jtp());
    MatrixLayout two = size(2, 2);
    float[] a = new float[4];
    float[] b = new float[4];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> convolution.convolve(a, two, b, two, Edge.ZERO, a, two))
        .withMessage("out overlaps image");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> convolution.convolve(a, two, a, size(3, 2), Edge.ZERO, b, two))
        .withMessageContaining("filter has 4 elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> convolution.convolve(a, size(0, 2), a, two, Edge.CLAMP, b, two))
        .withMessageContaining("CLAMP has nothing to repeat");
    convolution.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> convolution.convolve(a, two, a, two, Edge.ZERO, b, two));
  }

  private static <A> Convolution<A> open(Typed<A> typed) {
    return typed.open(Convolution::ofFloat, Convolution::ofDouble);
  }

  private static <A> void check(
      Typed<A> typed, MatrixLayout from, MatrixLayout taps, Edge edge, MatrixLayout to) {
    double[] image = Typed.whole(from.extent(), 1);
    double[] filter = Typed.whole(taps.extent(), 2);
    for (boolean turned : new boolean[] {true, false}) {
      double[] expected = Typed.whole(to.extent() + 2, 3);
      A out = typed.array(expected);
      for (int r = 0; r < to.rows(); r++) {
        for (int c = 0; c < to.columns(); c++) {
          expected[to.index(r, c)] = sum(image, from, filter, taps, turned, edge, to, r, c);
        }
      }
      try (Convolution<A> convolution = open(typed)) {
        if (turned) {
          convolution.convolve(typed.array(image), from, typed.array(filter), taps, edge, out, to);
        } else {
          convolution.correlate(typed.array(image), from, typed.array(filter), taps, edge, out, to);
        }
      }
      // The sign of a zero is the device's own, and this drops it.
      assertThat(Arrays.stream(typed.doubles(out)).map(value -> value + 0.0).toArray())
          .as("%s, %s, %s, %s", from, taps, edge, to)
          .isEqualTo(expected);
    }
  }

  private static double sum(
      double[] image,
      MatrixLayout from,
      double[] filter,
      MatrixLayout taps,
      boolean turned,
      Edge edge,
      MatrixLayout to,
      int row,
      int column) {
    int fullRow = row + Math.floorDiv(from.rows() + taps.rows() - 1 - to.rows(), 2);
    int fullColumn = column + Math.floorDiv(from.columns() + taps.columns() - 1 - to.columns(), 2);
    double sum = 0;
    for (int i = 0; i < taps.rows(); i++) {
      for (int j = 0; j < taps.columns(); j++) {
        int r = inside(edge, fullRow - i, from.rows());
        int c = inside(edge, fullColumn - j, from.columns());
        int tap =
            turned ? taps.index(i, j) : taps.index(taps.rows() - 1 - i, taps.columns() - 1 - j);
        sum += r < 0 || c < 0 ? 0 : filter[tap] * image[from.index(r, c)];
      }
    }
    return sum;
  }

  /** Applies a rule at one border after the other, without the kernels' remainders. */
  private static int inside(Edge edge, int at, int size) {
    if (at >= 0 && at < size) {
      return at;
    }
    return switch (edge) {
      case ZERO -> -1;
      case CLAMP -> at < 0 ? 0 : size - 1;
      case REFLECT -> inside(edge, at < 0 ? -1 - at : 2 * size - 1 - at, size);
      case MIRROR -> size == 1 ? 0 : inside(edge, at < 0 ? -at : 2 * size - 2 - at, size);
      case WRAP -> inside(edge, at < 0 ? at + size : at - size, size);
    };
  }

  private static MatrixLayout size(int rows, int columns) {
    return MatrixLayout.of(rows, columns);
  }

  private static double[] abs(double[] values) {
    return Arrays.stream(values).map(Math::abs).toArray();
  }
}
