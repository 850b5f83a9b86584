package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.base.Scratch;
import dev.kiln.kernels.blas.Matrix;
import dev.kiln.kernels.blas.Operand;
import dev.kiln.kernels.gemm.Stack;
import dev.kiln.kernels.gemm.TileGemm;
import java.util.Objects;

/**
 * Products of matrices of halves, bfloat16s or bytes, on tensor cores where the device has them.
 * Floats and doubles are in {@link Blas}, whose rules for layouts, alpha and beta hold here too.
 *
 * <p>Halves and bfloat16s are summed in floats, and rounded once at the end. Bytes are summed
 * exactly in ints, which wrap, and their alpha and beta must be whole numbers. The part of an array
 * that holds c may not overlap the part that holds a factor.
 *
 * @param <A> the array type of the factors
 * @param <C> that of the result
 */
public final class Gemm<A, C> implements AutoCloseable {
  private final Context context;
  private final Starter<A, C> starter;

  /**
   * Several products of one shape. The matrices of product {@code i} lie {@code i} steps further on
   * in their arrays, so a step of 0 uses one factor for all.
   */
  public record Batch(int count, int aStep, int bStep, int cStep) {
    /** A single product. */
    public static final Batch ONE = new Batch(1, 0, 0, 0);

    /** Checks that no number is negative. */
    public Batch {
      Checks.notNegative(count, "count");
      Checks.notNegative(aStep, "aStep");
      Checks.notNegative(bStep, "bStep");
      Checks.notNegative(cStep, "cStep");
    }
  }

  private interface Starter<A, C> {
    Event start(TileGemm<A, C> call, Scratch scratch, Event[] after);
  }

  private Gemm(Context context, Starter<A, C> starter) {
    this.context = context;
    this.starter = starter;
  }

  /** For the bits of {@linkplain dev.kiln.math.Half halves}. */
  public static Gemm<short[], short[]> ofHalf(Device device) {
    return new Gemm<>(
        Context.of(device), (call, scratch, after) -> TileGemm.shorts(call, false, after));
  }

  /** For the bits of {@link dev.kiln.math.BFloat16}s. */
  public static Gemm<short[], short[]> ofBFloat16(Device device) {
    return new Gemm<>(
        Context.of(device), (call, scratch, after) -> TileGemm.shorts(call, true, after));
  }

  /** For signed bytes. */
  public static Gemm<byte[], int[]> ofByte(Device device) {
    return new Gemm<>(Context.of(device), TileGemm::bytes);
  }

  /** The same on another queue of the device. It shares the scratch, and needs no closing. */
  public Gemm<A, C> on(CommandQueue queue) {
    return new Gemm<>(context.on(queue), starter);
  }

  /** {@code c = a * b}, where a is m x k, b is k x n and c is m x n. */
  public void multiply(int m, int n, int k, A a, A b, C c) {
    try (HostCall call = context.hostCall()) {
      call.finish(multiplyAsync(m, n, k, call.in(a, "a"), call.in(b, "b"), call.out(c, "c")));
    }
  }

  /** {@code c = alpha * a * b + beta * c}, for each product of a batch. */
  public void multiply(
      Batch batch,
      double alpha,
      A a,
      MatrixLayout aLayout,
      A b,
      MatrixLayout bLayout,
      double beta,
      C c,
      MatrixLayout cLayout) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          multiplyAsync(
              batch,
              alpha,
              call.in(a, "a"),
              aLayout,
              call.in(b, "b"),
              bLayout,
              beta,
              call.inOut(c, "c", () -> cLayout.parts(batch.count(), batch.cStep())),
              cLayout));
    }
  }

  /** Starts {@code c = a * b}, where a is m x k, b is k x n and c is m x n. */
  public Event multiplyAsync(
      int m, int n, int k, DeviceArray<A> a, DeviceArray<A> b, DeviceArray<C> c, Event... after) {
    return multiplyAsync(
        Batch.ONE,
        1,
        a,
        Blas.dense(a, m, k, "a"),
        b,
        Blas.dense(b, k, n, "b"),
        0,
        c,
        Blas.dense(c, m, n, "c"),
        after);
  }

  /** Starts {@code c = alpha * a * b + beta * c}, for each product of a batch. */
  public Event multiplyAsync(
      Batch batch,
      double alpha,
      DeviceArray<A> a,
      MatrixLayout aLayout,
      DeviceArray<A> b,
      MatrixLayout bLayout,
      double beta,
      DeviceArray<C> c,
      MatrixLayout cLayout,
      Event... after) {
    int count = Objects.requireNonNull(batch, "batch is null").count();
    Matrix<A> left = Matrix.of(context, a, aLayout, "a");
    Matrix<A> right = Matrix.of(context, b, bLayout, "b");
    right.shaped(left.columns(), right.columns());
    Matrix<C> out = Matrix.of(context, c, cLayout, "c").shaped(left.rows(), right.columns());
    // The results follow each other, or lie side by side in the same rows.
    int step = batch.cStep();
    Checks.require(
        count < 2
            || step >= out.array().length()
            || (step >= out.width() && (count - 1L) * step + out.width() <= out.leading()),
        "The results overlap, since cStep is only %s",
        step);
    var call =
        new TileGemm<>(
            context,
            count,
            alpha,
            stack(a, aLayout, left, count, batch.aStep()),
            stack(b, bLayout, right, count, batch.bStep()),
            beta,
            stack(c, cLayout, out, count, step));
    Checks.apart(call.c().array(), "c", call.a().array(), "a");
    Checks.apart(call.c().array(), "c", call.b().array(), "b");
    Checks.require(
        c.type() != int[].class || (call.alpha() == (int) call.alpha() && beta == (int) beta),
        "alpha and beta are %s and %s, and must be ints",
        call.alpha(),
        beta);
    if (beta == 0 && (long) count * out.rows() * out.columns() == call.c().array().length()) {
      call.c().array().discard();
    }
    return context.enqueue(scratch -> starter.start(call, scratch, after));
  }

  private static <T> Stack<T> stack(
      DeviceArray<T> array, MatrixLayout given, Matrix<T> first, int count, int step) {
    if (count < 2 || given.extent() == 0) {
      return new Stack<>(first.array(), first.layout(), 0);
    }
    long end = given.extent() + (count - 1L) * step;
    Checks.atLeast(array, end, first.name());
    return new Stack<>(Operand.trim(array, given.offset(), (int) end), first.layout(), step);
  }

  /** Frees the scratch memory once the work that uses it is done. Later calls are refused. */
  @Override
  public void close() {
    context.close();
  }
}
