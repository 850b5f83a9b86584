package dev.kiln.benchmarks.library;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.kernels.Attention;
import dev.kiln.kernels.AttentionShape;
import dev.kiln.kernels.Gemm;
import dev.kiln.kernels.Gemm.Batch;
import dev.kiln.kernels.MatrixLayout;
import dev.kiln.math.BFloat16;
import dev.kiln.math.Half;
import dev.kiln.math.Tile;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Products and attention on tensor cores. The sizes of a product are as in {@link BlasJobs}. */
final class TensorJobs {
  private TensorJobs() {}

  /** The tutorial's kernel. */
  @Kernel
  static void product(
      @Index int x, @Index int y, int m, int n, int k, short[] a, short[] b, short[] c) {
    Tile.Matrix left = Tile.halves(a, m, k);
    Tile.Matrix right = Tile.halves(b, k, n);
    Tile sum = Tile.filled(128, 256, 0);
    for (int p = 0; p < k; p += 64) {
      sum = sum.addProduct(left.load(128 * y, p, 128, 64), right.load(p, 256 * x, 64, 256));
    }
    Tile.halves(c, m, n).store(128 * y, 256 * x, sum);
  }

  private interface Product {
    Event start(
        int m,
        int n,
        int k,
        DeviceArray<short[]> a,
        DeviceArray<short[]> b,
        DeviceArray<short[]> c);
  }

  static Supplier<Event> tutorial(Stage stage, List<Integer> sizes) {
    var kernels = new TensorJobsLauncher(stage.queue().device()).on(stage.queue());
    return shorts(
        stage,
        sizes,
        false,
        (m, n, k, a, b, c) ->
            kernels.productAsync(Range.of((n + 255) / 256, (m + 127) / 128), m, n, k, a, b, c));
  }

  static Supplier<Event> halves(Stage stage, List<Integer> sizes) {
    return shorts(stage, sizes, false, stage.open(Gemm::ofHalf).on(stage.queue())::multiplyAsync);
  }

  static Supplier<Event> bfloat16s(Stage stage, List<Integer> sizes) {
    return shorts(
        stage, sizes, true, stage.open(Gemm::ofBFloat16).on(stage.queue())::multiplyAsync);
  }

  private static Supplier<Event> shorts(
      Stage stage, List<Integer> sizes, boolean bfloat16, Product product) {
    int m = sizes.get(0);
    int n = sizes.get(1);
    int k = sizes.get(2);
    short[] a = random(m * k, 1, bfloat16);
    short[] b = random(k * n, 2, bfloat16);
    DeviceArray<short[]> da = stage.upload(a);
    DeviceArray<short[]> db = stage.upload(b);
    DeviceArray<short[]> dc = stage.zeros(short[].class, m * n);
    var check = new Check(bfloat16 ? 0x1p-7 : 0x1p-10, 0);
    return stage.checked(
        () -> product.start(m, n, k, da, db, dc),
        dc,
        out ->
            check.sample(
                "gemm",
                floats(out, bfloat16),
                at ->
                    BlasJobs.sum(
                        k,
                        i ->
                            value(a[at / n * k + i], bfloat16)
                                * value(b[i * n + at % n], bfloat16))));
  }

  static Supplier<Event> bytes(Stage stage, List<Integer> sizes) {
    return bytes(stage, sizes.get(0), MatrixLayout.of(sizes.get(2), sizes.get(1)));
  }

  /** The right factor is stored by columns, as the tensor cores want it. */
  static Supplier<Event> bytesTransposed(Stage stage, List<Integer> sizes) {
    return bytes(stage, sizes.get(0), MatrixLayout.of(sizes.get(1), sizes.get(2)).transpose());
  }

  private static Supplier<Event> bytes(Stage stage, int m, MatrixLayout right) {
    Gemm<byte[], int[]> gemm = stage.open(Gemm::ofByte).on(stage.queue());
    int n = right.columns();
    int k = right.rows();
    byte[] a = new byte[m * k];
    byte[] b = new byte[k * n];
    new Random(1).nextBytes(a);
    new Random(2).nextBytes(b);
    DeviceArray<byte[]> da = stage.upload(a);
    DeviceArray<byte[]> db = stage.upload(b);
    DeviceArray<int[]> dc = stage.zeros(int[].class, m * n);
    return stage.checked(
        () ->
            gemm.multiplyAsync(
                Batch.ONE, 1, da, MatrixLayout.of(m, k), db, right, 0, dc, MatrixLayout.of(m, n)),
        dc,
        out ->
            Check.EXACT.sample(
                "gemm",
                out,
                at -> BlasJobs.sum(k, i -> a[at / n * k + i] * b[right.index(i, at % n)])));
  }

  /** Causal, in halves. The sizes are the batch, the heads, the tokens and the size of a head. */
  static Supplier<Event> attention(Stage stage, List<Integer> sizes) {
    Attention attention = stage.open(Attention::ofHalf).on(stage.queue());
    int tokens = sizes.get(2);
    int size = sizes.get(3);
    int stride = sizes.get(1) * size;
    var shape =
        new AttentionShape(sizes.get(0), tokens, tokens, sizes.get(1), sizes.get(1), size, true);
    short[] q = random(shape.queryLength(), 1, false);
    short[] k = random(q.length, 2, false);
    short[] v = random(q.length, 3, false);
    DeviceArray<short[]> dq = stage.upload(q);
    DeviceArray<short[]> dk = stage.upload(k);
    DeviceArray<short[]> dv = stage.upload(v);
    DeviceArray<short[]> mixed = stage.zeros(short[].class, q.length);
    IntToDoubleFunction expected =
        at -> {
          int query = at - at % size;
          double total = 0;
          double sum = 0;
          for (int back = 0; back <= at / stride % tokens; back++) {
            int key = query - back * stride;
            double weight =
                Math.exp(
                    BlasJobs.sum(size, d -> Half.load(q, query + d) * Half.load(k, key + d))
                        / Math.sqrt(size));
            total += weight;
            sum += weight * Half.load(v, key + at % size);
          }
          return sum / total;
        };
    return stage.checked(
        () -> attention.attendAsync(shape, dq, dk, dv, mixed),
        mixed,
        out -> new Check(0x1p-9, 0).sample("attention", floats(out, false), expected));
  }

  private static short[] random(int length, int seed, boolean bfloat16) {
    float[] floats = Data.floats(length, seed);
    short[] bits = new short[length];
    IntStream.range(0, length)
        .parallel()
        .forEach(
            i -> bits[i] = bfloat16 ? BFloat16.fromFloat(floats[i]) : Half.fromFloat(floats[i]));
    return bits;
  }

  private static float[] floats(short[] bits, boolean bfloat16) {
    float[] floats = new float[bits.length];
    IntStream.range(0, bits.length).parallel().forEach(i -> floats[i] = value(bits[i], bfloat16));
    return floats;
  }

  private static float value(short bits, boolean bfloat16) {
    return bfloat16 ? BFloat16.toFloat(bits) : Half.toFloat(bits);
  }
}
