package dev.kiln.examples.spectral;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.examples.harness.Run;
import dev.kiln.kernels.Fft;
import dev.kiln.kernels.FftShape;
import dev.kiln.math.Double2;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes turns at reaction, cell by cell, and diffusion, which is exact in Fourier space. The two
 * chemicals are the real and imaginary parts of one field, so one transform serves both.
 */
final class SplitStep {
  private SplitStep() {}

  /** Returns the field as it is after each frame. */
  static List<double[]> simulate(
      Run run, Fft<double[]> fft, double[] start, int n, int frames, int stepsPerFrame) {
    Device device = run.device();
    var launcher = new SplitStepLauncher(device);
    FftShape shape = FftShape.of(n, n);
    Range cells = Range.of(n, n);
    var film = new ArrayList<double[]>();
    try (DeviceArray<double[]> field = device.upload(start);
        DeviceArray<double[]> spectrum = device.allocate(double[].class, start.length);
        Recording step =
            device
                .queue()
                .record(
                    () -> {
                      launcher.reactAsync(cells, n, field);
                      fft.forwardAsync(shape, field, spectrum);
                      launcher.diffuseAsync(cells, n, spectrum, field);
                      fft.inverseAsync(shape, field, field);
                    })) {
      for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < stepsPerFrame; i++) {
          step.runAsync();
        }
        film.add(field.download());
        run.progress(frame + 1, frames);
      }
    }
    return film;
  }

  @Kernel
  static void react(@Index int x, @Index int y, int n, double[] field) {
    int at = 2 * (y * n + x);
    double feed = Chemistry.feed(y, n);
    double kill = Chemistry.kill(x, n);
    double u = field[at];
    double v = field[at + 1];
    for (int time = 0; time < Chemistry.STEP; time++) {
      double converted = u * v * v;
      u += feed * (1 - u) - converted;
      v += converted - (feed + kill) * v;
    }
    new Double2(u, v).store(field, at);
  }

  /** A wave and the conjugate of its opposite add up to twice u's part, and differ by twice v's. */
  @Kernel
  static void diffuse(@Index int x, @Index int y, int n, double[] spectrum, double[] damped) {
    Double2 wave = Double2.load(spectrum, 2 * (y * n + x));
    Double2 opposite =
        Double2.load(spectrum, 2 * ((n - y) % n * n + (n - x) % n)).mul(new Double2(1, -1));
    Double2 k = new Double2(Math.min(x, n - x), Math.min(y, n - y)).mul(2 * Math.PI / n);
    double decay = -k.dot(k) * Chemistry.STEP;
    Double2 u = wave.add(opposite).mul(Math.exp(decay * Chemistry.DIFFUSION_U) / 2);
    Double2 v = wave.sub(opposite).mul(Math.exp(decay * Chemistry.DIFFUSION_V) / 2);
    u.add(v).store(damped, 2 * (y * n + x));
  }
}
