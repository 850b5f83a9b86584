package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.measure.Check;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/**
 * One algorithm with its inputs, in the form of each contender.
 *
 * @param <A> the type of the one array that it writes
 */
public abstract class Job<A> {
  private final String entry;
  private final String scale;
  private final int[] size;

  Job(String entry, String scale, int... size) {
    this.entry = entry;
    this.scale = scale;
    this.size = size;
  }

  /** Returns the name of the hand-written kernel. */
  public final String entry() {
    return entry;
  }

  /** Returns the name and size for a report. */
  public final String title() {
    return entry + " " + scale;
  }

  /** Returns the number of work-items in each dimension. */
  public final int[] size() {
    return size.clone();
  }

  /** Returns the group size that the algorithm requires, or no numbers. */
  public int[] group() {
    return new int[0];
  }

  /** Returns the arguments of the hand-written kernel before its last, the output. */
  public abstract List<Object> inputs();

  /** Returns an output as it is before the first run. */
  public abstract A newOutput();

  /** Uploads the inputs, and returns what launches Kiln's kernel. */
  public abstract Supplier<Event> kiln(Uploads uploads, DeviceArray<A> out);

  /** Does the same with {@code MathMode.FAST}, for the jobs where that matters. */
  public Optional<Supplier<Event>> kilnFast(Uploads uploads, DeviceArray<A> out) {
    return Optional.empty();
  }

  /** Returns the job for Aparapi. */
  public abstract AparapiKernel aparapi(A out);

  /** Does the job with a parallel stream. */
  public abstract void stream(A out);

  /** Returns what works out any one element of the result in plain Java. */
  public abstract IntToDoubleFunction expected();

  /** Returns how near a result must be when its arithmetic is not Java's. */
  public Check inexact() {
    return Check.CLOSE;
  }

  /** Checks the result of {@link #stream} against a right one. */
  public void checkStream(A result, A right) {
    Check.EXACT.whole("The stream", result, right);
  }

  final Range range() {
    return size.length == 1 ? Range.of(size[0]) : Range.of(size[0], size[1]);
  }
}
