package dev.kiln.examples.spectral;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import dev.kiln.kernels.Fft;
import dev.kiln.kernels.FftShape;
import dev.kiln.math.Float2;
import java.io.IOException;
import java.util.function.IntBinaryOperator;
import org.jtransforms.fft.FloatFFT_1D;

/** Cuts a sound into overlapping windows, and transforms them all in one batch. */
@About(
    name = "spectrogram",
    summary = "A batched FFT",
    unit = "windows",
    small = 24,
    normal = 16_384,
    most = 1 << 19)
public final class Spectrogram implements Example {
  private static final int WINDOW = 1024;
  private static final int HOP = 256;
  private static final int BINS = WINDOW / 2;

  @Kernel
  static void cut(@Index int i, @Index int window, float[] sound, float[] taper, float[] complex) {
    new Float2(sound[window * HOP + i] * taper[i], 0).store(complex, 2 * (window * WINDOW + i));
  }

  @Kernel
  static void measure(@Index int bin, @Index int window, float[] complex, float[] loudness) {
    loudness[window * BINS + bin] = Float2.load(complex, 2 * (window * WINDOW + bin)).length();
  }

  @Override
  public void run(Run run) throws IOException {
    int windows = run.size();
    float[] sound = whistles((windows - 1) * HOP + WINDOW);
    float[] taper = new float[WINDOW];
    for (int i = 0; i < WINDOW; i++) {
      taper[i] = (float) (4 * Math.pow(Math.sin(Math.PI * i / WINDOW), 2) / WINDOW);
    }

    float[] loudness = new float[windows * BINS];
    try (Fft<float[]> fft = Fft.ofFloat(run.device())) {
      run.time("Kiln, with copies", () -> withKiln(run.device(), fft, sound, taper, loudness));
    }
    float[] expected = new float[loudness.length];
    run.time("Parallel Java, with JTransforms", () -> withJava(sound, taper, expected));
    run.check().close("loudness", loudness, expected, 1e-5);

    int width = 3 * BINS / 2;
    IntBinaryOperator colour =
        (x, y) ->
            Palette.EMBER.at(
                1 + Math.log10(loudness[x * windows / width * BINS + BINS - 1 - y]) / 3.2);
    run.save("spectrogram.png", new Canvas(width, BINS, colour).image());
  }

  private static void withKiln(
      Device device, Fft<float[]> fft, float[] sound, float[] taper, float[] loudness) {
    var launcher = new SpectrogramLauncher(device);
    int windows = loudness.length / BINS;
    try (DeviceArray<float[]> samples = device.upload(sound);
        DeviceArray<float[]> weights = device.upload(taper);
        DeviceArray<float[]> complex = device.allocate(float[].class, 2 * windows * WINDOW);
        DeviceArray<float[]> result = device.allocate(float[].class, loudness.length)) {
      launcher.cutAsync(Range.of(WINDOW, windows), samples, weights, complex);
      fft.forwardAsync(FftShape.of(WINDOW).withBatch(windows), complex, complex);
      launcher.measureAsync(Range.of(BINS, windows), complex, result);
      result.download(loudness);
    }
  }

  private static void withJava(float[] sound, float[] taper, float[] loudness) {
    var fft = new FloatFFT_1D(WINDOW);
    Plain.parallelFor(
        loudness.length / BINS,
        window -> {
          float[] line = new float[WINDOW];
          for (int i = 0; i < WINDOW; i++) {
            line[i] = taper[i] * sound[window * HOP + i];
          }
          fft.realForward(line);
          // The real transform keeps its highest bin here, in place of an imaginary part of 0.
          line[1] = 0;
          for (int bin = 0; bin < BINS; bin++) {
            float re = line[2 * bin];
            float im = line[2 * bin + 1];
            loudness[window * BINS + bin] = (float) Math.sqrt(re * re + im * im);
          }
        });
  }

  /** A warbling tone that climbs, with its overtones, and a faint hiss. */
  private static float[] whistles(int length) {
    float[] sound = Plain.randomFloats(length, 1);
    double phase = 0;
    for (int i = 0; i < length; i++) {
      double time = (double) i / length;
      phase +=
          0.06 + 0.26 * time * time + 0.035 * Math.sin(Math.PI * time) * Math.sin(44 * time * time);
      sound[i] *= 0.012f;
      for (int overtone = 1; overtone <= 12; overtone++) {
        sound[i] += (float) (Math.sin(overtone * phase) / overtone);
      }
    }
    return sound;
  }
}
