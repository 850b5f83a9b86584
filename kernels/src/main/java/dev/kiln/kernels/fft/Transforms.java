package dev.kiln.kernels.fft;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.FftShape;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import java.util.ArrayList;
import java.util.List;

/**
 * Transforms an array one axis after the other.
 *
 * @param <A> the array type
 */
public final class Transforms<A> {
  private final Context context;
  private final Element<A> element;
  private final Launches<A> launches;
  private final Planner planner;

  Transforms(Context context, Element<A> element, Launches<A> launches, Planner planner) {
    this.context = context;
    this.element = element;
    this.launches = launches;
    this.planner = planner;
  }

  public static Transforms<float[]> ofFloat(Context context) {
    return of(context, Element.FLOAT, new FloatLaunches(context.device()));
  }

  public static Transforms<double[]> ofDouble(Context context) {
    return of(context, Element.DOUBLE, new DoubleLaunches(context.device()));
  }

  private static <A> Transforms<A> of(Context context, Element<A> element, Launches<A> launches) {
    Form form =
        context.gpu()
            ? new GpuForm(context.device(), element.bytes())
            : new CpuForm(context.device(), element.bytes());
    return new Transforms<>(context, element, launches, new Planner(form));
  }

  /** The same on the queue of another context that shares this one's lock. */
  public Transforms<A> on(Context other) {
    return new Transforms<>(other, element, launches.on(other.queue()), planner);
  }

  /** The arrays are one object, or share no element. */
  public Event start(
      FftShape shape, boolean inverse, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    List<Axis> axes = axes(shape);
    axes.forEach(axis -> Bluestein.check(axis.length()));
    return context.enqueue(
        unused -> {
          Event last = along(axes.get(0), inverse, in, out, after);
          for (Axis axis : axes.subList(1, axes.size())) {
            last = along(axis, inverse, out, out);
          }
          return last;
        });
  }

  /**
   * The axes that have work to do, or else one that copies. The outermost comes first: it is the
   * likeliest to need two passes, and those need no scratch between two arrays.
   */
  private static List<Axis> axes(FftShape shape) {
    int values = shape.extent() / 2;
    List<Axis> axes = new ArrayList<>();
    if (values > 0) {
      int stride = values / shape.batch();
      for (int length : shape.lengths()) {
        stride /= length;
        if (length > 1) {
          axes.add(new Axis(length, values / length, stride));
        }
      }
    }
    return axes.isEmpty() ? List.of(new Axis(1, values, 1)) : axes;
  }

  private Event along(
      Axis axis, boolean inverse, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    Scaling scaling = inverse ? Scaling.inverse(axis.length()) : Scaling.FORWARD;
    var passes = new Passes<>(context, element, launches, planner);
    return Radices.isSmooth(axis.length())
        ? passes.start(axis, scaling, in, out, after)
        : new Bluestein<>(passes).start(axis, scaling, in, out, after);
  }
}
