package dev.kiln.benchmarks.library;

import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Timing;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One call of the library at one size.
 *
 * @param name what it is, here and in {@code vendor.py}
 * @param sizes the sizes that both are given
 * @param target the greatest ratio to NVIDIA's time that Kiln aims for, if any
 * @param setUp makes the data, checks the result of one call, and returns the call
 */
public record LibraryJob(
    String name,
    List<Integer> sizes,
    OptionalDouble target,
    BiFunction<Stage, List<Integer>, Supplier<Event>> setUp) {
  /** A time, and the variant of the call's last launch. */
  public record Result(Timing time, String variant) {}

  /** Returns this job with a target. */
  LibraryJob atMost(double ratio) {
    return new LibraryJob(name, sizes, OptionalDouble.of(ratio), setUp);
  }

  /** Returns its name and sizes, as the report and {@code --rows} have them. */
  public String title() {
    return sizes.stream()
        .map(n -> n > 1 << 16 && Integer.bitCount(n) == 1 ? Data.power(n) : n.toString())
        .collect(Collectors.joining(" x ", name + " ", ""));
  }

  /** Checks and times it on a profiling queue. */
  public Result run(CommandQueue queue, int samples) {
    try (Stage stage = new Stage(queue)) {
      Supplier<Event> call = setUp.apply(stage, sizes);
      String variant = call.get().variant().orElse("");
      return new Result(DeviceClock.time(stage, call, samples), variant);
    }
  }
}
