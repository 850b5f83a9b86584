package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jtransforms.fft.DoubleFFT_1D;
import pl.edu.icm.jlargearrays.ConcurrencyUtils;

/** Inputs for transforms, their results by JTransforms, and the error that the manual allows. */
public final class Spectra {
  public static final double FLOAT_UNIT = 0x1p-24;
  public static final double DOUBLE_UNIT = 0x1p-53;

  static {
    // Its pool's threads would keep the JVM alive.
    ConcurrencyUtils.setNumberOfThreads(1);
  }

  private Spectra() {}

  /** Random values that are exact in float. */
  public static double[] noise(FftShape shape) {
    var random = new SplittableRandom(shape.hashCode());
    return random.doubles(shape.extent(), -1, 1).map(x -> (float) x).toArray();
  }

  public static double[] expected(FftShape shape, boolean inverse, double[] in) {
    double[] data = in.clone();
    List<Integer> lengths = shape.lengths();
    int stride = 1;
    for (int axis = lengths.size() - 1; axis >= 0 && data.length > 0; axis--) {
      int length = lengths.get(axis);
      var reference = new DoubleFFT_1D(length);
      double[] line = new double[2 * length];
      for (int block = 0; block < data.length / 2; block += length * stride) {
        for (int first = block; first < block + stride; first++) {
          for (int t = 0; t < length; t++) {
            System.arraycopy(data, 2 * (first + t * stride), line, 2 * t, 2);
          }
          if (inverse) {
            reference.complexInverse(line, true);
          } else {
            reference.complexForward(line);
          }
          for (int t = 0; t < length; t++) {
            System.arraycopy(line, 2 * t, data, 2 * (first + t * stride), 2);
          }
        }
      }
      stride *= length;
    }
    return data;
  }

  /** The norm of the difference over that of the expected values. */
  public static double error(double[] actual, double[] expected) {
    assertThat(actual.length).isEqualTo(expected.length);
    double difference =
        IntStream.range(0, actual.length)
            .mapToDouble(i -> Math.pow(actual[i] - expected[i], 2))
            .sum();
    return difference == 0
        ? 0
        : Math.sqrt(difference / Arrays.stream(expected).map(x -> x * x).sum());
  }

  /** The documented bound on {@link #error}, in units of roundoff. */
  public static double bound(FftShape shape) {
    double values =
        shape.lengths().stream().mapToDouble(n -> Math.max(n, 1)).reduce(1, (a, b) -> a * b);
    return 2 + Math.log(values) / Math.log(2);
  }

  public static float[] narrow(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }

  public static double[] widen(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }
}
