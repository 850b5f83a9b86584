package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.blas.DoubleRoutines;
import dev.kiln.kernels.blas.FloatRoutines;
import dev.kiln.kernels.blas.Matrix;
import dev.kiln.kernels.blas.Routines;
import dev.kiln.kernels.blas.Separation;
import dev.kiln.kernels.convolution.DoubleFilters;
import dev.kiln.kernels.convolution.Filtering;
import dev.kiln.kernels.convolution.Filters;
import dev.kiln.kernels.convolution.FloatFilters;

/**
 * The convolution of an image with a filter of any size, by direct sums.
 *
 * <pre>{@code
 * MatrixLayout size = MatrixLayout.of(height, width);
 * try (Convolution<float[]> convolution = Convolution.ofFloat(device)) {
 *   convolution.convolve(image, size, blur, MatrixLayout.of(5, 5), Edge.CLAMP, out, size);
 * }
 * }</pre>
 *
 * <p>The output can have any size, and is centred on the image. For {@code n} rows of the image and
 * {@code k} of the filter, {@code n + k - 1} rows are the full convolution, and {@code n - k + 1}
 * those that read nothing outside. Where an odd number of rows is cut from the full one, the end
 * loses one more than the start. The same holds for columns.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public final class Convolution<A> implements AutoCloseable {
  private final Context context;
  private final Element<A> element;
  private final Routines<A> routines;
  private final Filters<A> filters;

  private Convolution(
      Context context, Element<A> element, Routines<A> routines, Filters<A> filters) {
    this.context = context;
    this.element = element;
    this.routines = routines;
    this.filters = filters;
  }

  /** Convolutions in single precision. */
  public static Convolution<float[]> ofFloat(Device device) {
    return new Convolution<>(
        Context.of(device), Element.FLOAT, new FloatRoutines(), new FloatFilters(device));
  }

  /** Convolutions in double precision. */
  public static Convolution<double[]> ofDouble(Device device) {
    return new Convolution<>(
        Context.of(device), Element.DOUBLE, new DoubleRoutines(), new DoubleFilters(device));
  }

  /** The same on another queue. It shares the scratch, and needs no closing. */
  public Convolution<A> on(CommandQueue queue) {
    return new Convolution<>(context.on(queue), element, routines, filters);
  }

  /**
   * Writes to each element of {@code out} the weighted sum of a window of the image. The filter is
   * turned by half a circle, so an image with a single 1 gives the filter itself.
   */
  public void convolve(
      A image,
      MatrixLayout imageLayout,
      A filter,
      MatrixLayout filterLayout,
      Edge edge,
      A out,
      MatrixLayout outLayout) {
    run(true, image, imageLayout, filter, filterLayout, edge, out, outLayout);
  }

  /** Starts {@link #convolve}. */
  public Event convolveAsync(
      DeviceArray<A> image,
      MatrixLayout imageLayout,
      DeviceArray<A> filter,
      MatrixLayout filterLayout,
      Edge edge,
      DeviceArray<A> out,
      MatrixLayout outLayout,
      Event... after) {
    return start(true, image, imageLayout, filter, filterLayout, edge, out, outLayout, after);
  }

  /** As {@link #convolve}, but with the filter laid on each window as it is. */
  public void correlate(
      A image,
      MatrixLayout imageLayout,
      A filter,
      MatrixLayout filterLayout,
      Edge edge,
      A out,
      MatrixLayout outLayout) {
    run(false, image, imageLayout, filter, filterLayout, edge, out, outLayout);
  }

  /** Starts {@link #correlate}. */
  public Event correlateAsync(
      DeviceArray<A> image,
      MatrixLayout imageLayout,
      DeviceArray<A> filter,
      MatrixLayout filterLayout,
      Edge edge,
      DeviceArray<A> out,
      MatrixLayout outLayout,
      Event... after) {
    return start(false, image, imageLayout, filter, filterLayout, edge, out, outLayout, after);
  }

  /** Frees the scratch memory once the work that uses it is done. Later calls are refused. */
  @Override
  public void close() {
    context.close();
  }

  private void run(
      boolean turned,
      A image,
      MatrixLayout imageLayout,
      A filter,
      MatrixLayout filterLayout,
      Edge edge,
      A out,
      MatrixLayout outLayout) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          start(
              turned,
              call.in(image, "image"),
              imageLayout,
              call.in(filter, "filter"),
              filterLayout,
              edge,
              call.inOut(out, "out", () -> outLayout.parts()),
              outLayout));
    }
  }

  private Event start(
      boolean turned,
      DeviceArray<A> image,
      MatrixLayout imageLayout,
      DeviceArray<A> filter,
      MatrixLayout filterLayout,
      Edge edge,
      DeviceArray<A> out,
      MatrixLayout outLayout,
      Event... after) {
    var given =
        new Filtering<>(
            Matrix.of(context, image, imageLayout, "image"),
            Matrix.of(context, filter, filterLayout, "filter"),
            turned,
            edge,
            Matrix.of(context, out, outLayout, "out"));
    Matrix<A> result = given.out();
    result.discard();
    return context.enqueue(
        scratch -> {
          var apart = new Separation<>(context, routines, element, scratch, result, after);
          var job =
              new Filtering<>(
                  apart.of(given.image()), apart.of(given.filter()), turned, edge, result);
          return context.gpu()
              ? filters.tiles(context.queue(), job, after)
              : filters.strips(context.queue(), job, after);
        });
  }
}
