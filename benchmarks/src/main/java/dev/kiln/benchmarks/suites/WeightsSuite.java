package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import dev.kiln.benchmarks.opencl.RawBuffer;
import dev.kiln.benchmarks.opencl.RawDevice;
import dev.kiln.benchmarks.opencl.RawLaunch;
import dev.kiln.benchmarks.suites.Weights.Format;
import dev.kiln.math.Bytes;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * Matrices of small numbers times a vector, against OpenCL with NVIDIA's instructions written out.
 */
final class WeightsSuite {
  private final Bench bench;
  private final Format format;
  private final int rows;
  private final int blocks;
  private final int blockBytes;
  private final byte[] weights;
  private final float[] x;
  private final byte[] smallX;
  private final float[] scales;

  private WeightsSuite(Bench bench, Format format) {
    this.bench = bench;
    this.format = format;
    rows = bench.pick(1 << 16, 16);
    blocks = bench.pick(128, 16);
    blockBytes =
        switch (format) {
          case Q8_0 -> 34;
          case Q4_0 -> 18;
          case HALF -> 64;
        };
    weights = new byte[rows * blocks * blockBytes];
    x = Data.floats(blocks * Weights.BLOCK, 1);
    smallX = new byte[x.length];
    scales = Data.floats(blocks, 2);
    var random = new SplittableRandom(3);
    random.nextBytes(smallX);
    random.nextBytes(weights);
    for (int at = 0; at < weights.length; at += format == Format.HALF ? 2 : blockBytes) {
      Bytes.storeHalf(weights, at, random.nextFloat() / 1024);
    }
  }

  static void run(Bench bench) {
    bench.warmHost();
    for (Format format : Format.values()) {
      bench.attempt(format.name(), () -> new WeightsSuite(bench, format).race());
    }
  }

  @SuppressWarnings("EnumOrdinal") // matvec.cl numbers the formats in this order.
  private void race() {
    float[] result = new float[rows];
    RawDevice raw = bench.raw();
    try (Uploads uploads = new Uploads(bench.device());
        RawBuffer rawWeights = raw.upload(weights);
        RawBuffer rawX = raw.upload(x);
        RawBuffer rawSmallX = raw.upload(smallX);
        RawBuffer rawScales = raw.upload(scales);
        RawBuffer rawOut = raw.upload(result)) {
      String macros = "-DCOLS=" + x.length + " -DQ=" + format.ordinal();
      RawLaunch byHand =
          raw.specialised(
                  "matvec.cl", macros, "matVec", rawWeights, rawX, rawSmallX, rawScales, rawOut)
              .over(new int[] {rows * Weights.LANES}, Weights.GROUP);
      byHand.run(1);
      rawOut.read(result);
      Check.CLOSE.sample("matvec.cl", result, this::product);

      DeviceArray<float[]> out = uploads.of(new float[rows]);
      Supplier<Event> kiln = kiln(uploads, out);
      String variant = kiln.get().variant().orElseThrow();
      Check.CLOSE.whole("Kiln against matvec.cl", out.download(), result);
      List<Timing> times = bench.race().run(Bench.queued(kiln), byHand);
      String title = format + " " + rows + " x " + x.length;
      bench.report(new Row(title, variant, times.get(0), "matvec.cl", times.get(1)).atMost(1.05));
    }
  }

  private Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new WeightsLauncher(bench.device());
    Range range = Range.of(rows * Weights.LANES);
    DeviceArray<byte[]> bytes = uploads.of(weights);
    if (format == Format.HALF) {
      DeviceArray<short[]> halves = bytes.as(short[].class);
      DeviceArray<float[]> vector = uploads.of(x);
      return () -> launcher.halvesAsync(range, x.length, halves, vector, out);
    }
    DeviceArray<int[]> vector = uploads.of(smallX).as(int[].class);
    DeviceArray<float[]> factors = uploads.of(scales);
    return () -> launcher.quantisedAsync(range, format, blocks, bytes, vector, factors, out);
  }

  private double product(int row) {
    double sum = 0;
    for (int column = 0; column < x.length; column++) {
      int at = (row * blocks + column / Weights.BLOCK) * blockBytes;
      int i = column % Weights.BLOCK;
      double scaled =
          (double) Bytes.loadHalf(weights, at) * scales[column / Weights.BLOCK] * smallX[column];
      sum +=
          switch (format) {
            case Q8_0 -> scaled * weights[at + 2 + i];
            case Q4_0 -> scaled * (((weights[at + 2 + i % 16] >> (i / 16 * 4)) & 15) - 8);
            case HALF -> Bytes.loadHalf(weights, at + 2 * i) * x[column];
          };
    }
    return sum;
  }
}
