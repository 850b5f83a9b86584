package dev.kiln.kernels.gemm;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.kernels.MatrixLayout;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Scratch;
import dev.kiln.kernels.base.Sizes;

/**
 * Chooses and starts the launches of {@link TileKernels}, for {@code count} products {@code c =
 * alpha * a * b + beta * c}. The arguments have been checked.
 */
public record TileGemm<A, C>(
    Context context, int count, double alpha, Stack<A> a, Stack<A> b, double beta, Stack<C> c) {
  /** With fewer large tiles for each compute unit, small ones are faster. */
  private static final double LEAST_FILL = 0.5;

  /** Without terms, even an infinite alpha has nothing to scale. */
  public TileGemm {
    alpha = a.layout().columns() == 0 ? 0 : alpha;
  }

  /** Starts a product of halves or of bfloat16s. */
  public static Event shorts(TileGemm<short[], short[]> given, boolean bfloat16, Event... after) {
    TileGemm<short[], short[]> call = given.upright();
    boolean large = call.fills(Float.BYTES);
    TileJob job = call.job(large, Float.BYTES);
    return call.kernels()
        .shortsAsync(
            Range.of(job.down() * job.across(), call.count),
            bfloat16,
            large,
            call.a.layout().transposed(),
            call.b.layout().transposed(),
            call.beta != 0,
            job,
            (float) call.alpha,
            call.a.array(),
            call.b.array(),
            (float) call.beta,
            call.c.array(),
            after);
  }

  /** Starts a product of bytes. A factor whose stored rows cross the depth is transposed first. */
  public static Event bytes(TileGemm<byte[], int[]> given, Scratch scratch, Event... after) {
    TileGemm<byte[], int[]> first = given.upright();
    var call =
        new TileGemm<>(
            first.context,
            first.count,
            first.alpha,
            first.alongDepth(first.a, scratch, after),
            first.alongDepth(first.b.transpose(), scratch, after).transpose(),
            first.beta,
            first.c);
    boolean large = call.fills(Integer.BYTES);
    TileJob job = call.job(large, Integer.BYTES);
    return call.kernels()
        .bytesAsync(
            Range.of(job.down() * job.across(), call.count),
            large,
            call.beta != 0,
            job,
            (int) call.alpha,
            call.a.array(),
            call.b.array(),
            (int) call.beta,
            call.c.array(),
            after);
  }

  private Stack<byte[]> alongDepth(Stack<byte[]> factor, Scratch scratch, Event... after) {
    MatrixLayout layout = factor.layout();
    if (!layout.transposed() || layout.extent() == 0) {
      return factor;
    }
    int runs = Sizes.divideUp(layout.columns(), TileKernels.RUN);
    int copies = factor.step() == 0 ? 1 : count;
    long length = (long) layout.rows() * runs * TileKernels.RUN;
    Checks.require(
        length <= Integer.MAX_VALUE / Math.max(1, copies),
        "A transposed copy of a factor would pass 2 GiB");
    DeviceArray<byte[]> copy = scratch.take(Element.BYTE, copies * (int) length);
    kernels()
        .turnAsync(
            Range.of(layout.rows(), runs, copies),
            factor.place(),
            factor.array(),
            runs,
            copy,
            after);
    return new Stack<>(
        copy,
        MatrixLayout.of(layout.rows(), layout.columns(), 0, runs * TileKernels.RUN),
        copies == 1 ? 0 : (int) length);
  }

  /** Starts a single product of doubles. */
  public static Event doubles(TileGemm<double[], double[]> given, Event... after) {
    TileGemm<double[], double[]> call = given.upright();
    TileJob job = call.job(true, Double.BYTES);
    return call.kernels()
        .doublesAsync(
            Range.of(job.down() * job.across()),
            call.a.layout().transposed(),
            call.b.layout().transposed(),
            call.beta != 0,
            job,
            call.alpha,
            call.a.array(),
            call.b.array(),
            call.beta,
            call.c.array(),
            after);
  }

  /** Whether large tiles of sums of that size keep the device's tensor cores busy. */
  public boolean fills(int sumBytes) {
    double elements = (double) count * c.layout().rows() * c.layout().columns();
    double tiles =
        elements * sumBytes * sumBytes / TileKernels.HEIGHT_BYTES / TileKernels.WIDTH_BYTES;
    return Math.min(c.layout().rows(), c.layout().columns()) > TileKernels.SMALL
        && tiles >= LEAST_FILL * context.device().computeUnits()
        && context.device().hasTensorCores();
  }

  /** The same with c stored by rows. */
  private TileGemm<A, C> upright() {
    return c.layout().transposed()
        ? new TileGemm<>(context, count, alpha, b.transpose(), a.transpose(), beta, c.transpose())
        : this;
  }

  private TileJob job(boolean large, int sumBytes) {
    return new TileJob(
        alpha == 0 ? 0 : a.layout().columns(),
        a.place(),
        b.place(),
        c.place(),
        Sizes.divideUp(
            c.layout().rows(), large ? TileKernels.HEIGHT_BYTES / sumBytes : TileKernels.SMALL),
        Sizes.divideUp(
            c.layout().columns(), large ? TileKernels.WIDTH_BYTES / sumBytes : TileKernels.SMALL));
  }

  private TileKernelsLauncher kernels() {
    return new TileKernelsLauncher(context.device()).on(context.queue());
  }
}
