package dev.kiln.kernels;

import static dev.kiln.kernels.Spectra.DOUBLE_UNIT;
import static dev.kiln.kernels.Spectra.FLOAT_UNIT;
import static dev.kiln.kernels.Spectra.narrow;
import static dev.kiln.kernels.Spectra.widen;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares transforms with those of JTransforms, within the bound that the manual states. */
class FftTest {
  /** One or more passes, odd radices, Bluestein in rows and in columns, and empty arrays. */
  private static final List<FftShape> SHAPES =
      List.of(
          FftShape.of(0),
          FftShape.of(8).withBatch(0),
          FftShape.of(3, 0),
          FftShape.of(1, 1).withBatch(3),
          FftShape.of(1024).withBatch(5),
          FftShape.of(1000).withBatch(3),
          FftShape.of(29 * 31).withBatch(2),
          FftShape.of(1009).withBatch(3),
          FftShape.of(1 << 14),
          FftShape.of(3 * 5 * 7 * 11 * 13).withBatch(2),
          FftShape.of(10_007),
          FftShape.of(1, 7),
          FftShape.of(7, 1),
          FftShape.of(48, 100),
          FftShape.of(37, 41).withBatch(2),
          FftShape.of(9000, 3),
          FftShape.of(4, 6, 5).withBatch(2));

  /** The targets on which a new length costs no build. {@link FftSoak} is for the other. */
  static Stream<Target> cheapTargets() {
    return Stream.of(
        new Target(Device.select("opencl"), false),
        Target.jtp(),
        new Target(Target.jtp().device(), true));
  }

  @ParameterizedTest
  @MethodSource("cheapTargets")
  void everyKindOfShape(Target target) {
    try (var floats = target.open(Fft::ofFloat);
        var doubles = target.open(Fft::ofDouble)) {
      for (FftShape shape : SHAPES) {
        checkFloat(floats, shape, false, false);
        checkFloat(floats, shape, true, true);
        checkDouble(doubles, shape, shape.batch() > 1, shape.batch() == 1);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cheapTargets")
  void everyShortLength(Target target) {
    try (var fft = target.open(Fft::ofFloat)) {
      IntStream.rangeClosed(1, 70)
          .forEach(n -> checkFloat(fft, FftShape.of(n).withBatch(3), n % 3 == 0, false));
    }
  }

  @Test
  void tilesOnOpenCl() {
    Target target = Target.gpuForms();
    try (var floats = target.open(Fft::ofFloat);
        var doubles = target.open(Fft::ofDouble)) {
      checkFloat(floats, FftShape.of(1024).withBatch(5), false, false);
      target.assertProved(target.device().lastLaunch().orElseThrow());
      checkFloat(floats, FftShape.of(1 << 14), true, false);
      target.assertProved(target.device().lastLaunch().orElseThrow());
      checkFloat(floats, FftShape.of(37).withBatch(5), true, false);
      target.assertProved(target.device().lastLaunch().orElseThrow());
      checkDouble(doubles, FftShape.of(21, 60), false, true);
      target.assertProved(target.device().lastLaunch().orElseThrow());
    }
  }

  /** Returns the error in units of roundoff. */
  static double checkFloat(Fft<float[]> fft, FftShape shape, boolean inverse, boolean inPlace) {
    double[] values = Spectra.noise(shape);
    float[] in = narrow(values);
    float[] out = inPlace ? in : new float[in.length];
    transform(fft, shape, inverse, in, out);
    double error = Spectra.error(widen(out), Spectra.expected(shape, inverse, values));
    assertThat(error / FLOAT_UNIT).as("%s", shape).isLessThan(Spectra.bound(shape));
    return error / FLOAT_UNIT;
  }

  /** The reference is no more exact than the transform, so it gets a share of the error. */
  static double checkDouble(Fft<double[]> fft, FftShape shape, boolean inverse, boolean inPlace) {
    double[] in = Spectra.noise(shape);
    double[] expected = Spectra.expected(shape, inverse, in);
    double[] out = inPlace ? in : new double[in.length];
    transform(fft, shape, inverse, in, out);
    double error = Spectra.error(out, expected);
    assertThat(error / DOUBLE_UNIT).as("%s", shape).isLessThan(2 * Spectra.bound(shape));
    return error / DOUBLE_UNIT;
  }

  private static <A> void transform(Fft<A> fft, FftShape shape, boolean inverse, A in, A out) {
    if (inverse) {
      fft.inverse(shape, in, out);
    } else {
      fft.forward(shape, in, out);
    }
  }
}
