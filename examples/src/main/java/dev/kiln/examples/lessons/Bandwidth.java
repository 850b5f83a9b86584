package dev.kiln.examples.lessons;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Mapping;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The events of a profiling queue know how long the device took, without the host's overhead. A
 * mapping has no event, so reading and mapping are compared by the host's clock.
 */
@About(
    name = "bandwidth",
    summary = "Profiling events; reading against mapping",
    unit = "MiB",
    small = 1,
    normal = 128,
    most = 2047)
public final class Bandwidth implements Example {
  @Override
  public void run(Run run) {
    Device device = run.device();
    int bytes = run.size() << 20;
    int[] values = new SplittableRandom(1).ints(bytes / Integer.BYTES).toArray();
    ByteBuffer pinned = device.allocatePinned(bytes);
    pinned.asIntBuffer().put(values);

    int[] read = new int[values.length];
    int[] mapped = new int[values.length];
    try (CommandQueue queue = device.newQueue(CommandQueue.Option.PROFILING);
        DeviceArray<int[]> first = device.allocate(int[].class, values.length);
        DeviceArray<int[]> second = device.allocate(int[].class, values.length)) {
      report(run, "Pinned memory to the device", bytes, () -> queue.uploadAsync(pinned, first));
      report(run, "Within the device", bytes, () -> queue.copyAsync(first, second));
      report(run, "The device to pinned memory", bytes, () -> queue.downloadAsync(second, pinned));

      run.time("Kiln, reading into an array", () -> second.download(read));
      run.time(
          "Kiln, mapping and copying to an array",
          () -> {
            try (Mapping mapping = second.map(Mapping.Access.READ)) {
              mapping.bytes().asIntBuffer().get(mapped);
            }
          });
    }
    int[] copied = new int[values.length];
    run.time(
        "Java, arraycopy on one thread",
        () -> System.arraycopy(values, 0, copied, 0, values.length));
    run.check().same("values read", read, copied);
    run.check().same("values mapped", mapped, copied);
  }

  private static void report(Run run, String route, int bytes, Supplier<Event> copy) {
    long best =
        Stream.generate(copy)
            .limit(3)
            .mapToLong(event -> event.deviceTime().toNanos())
            .min()
            .orElseThrow();
    run.say(String.format(Locale.ROOT, "%-44s%11.1f GB/s", route, (double) bytes / best));
  }
}
