package dev.kiln.tests.soak;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Range;
import dev.kiln.tests.cli.Commands;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.ToLongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs errands for a number of launches, half of them closing nothing, and watches for growth. */
public final class Soak {
  private static final int SAMPLES = 10;

  /** Pools fill and the JIT compiles during the samples up to this one. */
  private static final int WARM = 5;

  private static final int[] LENGTHS = {2, 64, 1000, 4096};

  /** What is left once garbage is collected, in bytes or objects. */
  private record Sample(long resident, long malloc, long heap, long deviceMemory, long handles) {}

  /** The slack is what the pools of a process may still gain. */
  private record Gauge(String name, ToLongFunction<Sample> value, long slack) {}

  private static final List<Gauge> GAUGES =
      List.of(
          new Gauge("Resident memory", Sample::resident, 16 << 20),
          new Gauge("Memory from malloc", Sample::malloc, 2 << 20),
          new Gauge("The heap", Sample::heap, 2 << 20),
          new Gauge("Device memory", Sample::deviceMemory, 2 << 20),
          new Gauge("The number of handles", Sample::handles, 100));

  private final Device device;
  private final Census census;
  private final int burst;
  private final SplittableRandom random = new SplittableRandom(1);
  private long launches;

  /**
   * Prepares a run. The census must have been open since before the device was.
   *
   * @param burst the launches after each errand that nothing waits for. Waits are slow on a shared
   *     GPU.
   */
  public Soak(Device device, Census census, int burst) {
    this.burst = burst;
    this.device = device;
    this.census = census;
  }

  @Command(name = "Soak", description = "Launches many kernels, and watches for growth.")
  static final class Arguments implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "DEVICE", description = "A selector, such as gpu.")
    String selector = "";

    @Parameters(index = "1", paramLabel = "LAUNCHES", converter = Commands.Positive.class)
    int launches;

    @Parameters(
        index = "2",
        arity = "0..1",
        paramLabel = "BURST",
        description = "Launches after each task that nothing waits for.")
    int burst;

    @Override
    public Integer call() {
      if (burst < 0) {
        throw new IllegalArgumentException("BURST must not be negative");
      }
      try (Census census = Census.open(() -> 0)) {
        Device device = Device.select(selector);
        System.out.println(device);
        List<String> growth = new Soak(device, census, burst).run(launches, System.out);
        System.out.println(growth.isEmpty() ? "Nothing grew." : String.join("\n", growth));
        return growth.isEmpty() ? 0 : 1;
      }
    }
  }

  /** Exits with 1 on growth. */
  public static void main(String[] args) {
    System.exit(Commands.execute(new Arguments(), args));
  }

  /** Prints a table as it goes, and returns a line for each thing that grew in the second half. */
  public List<String> run(long total, PrintStream out) {
    String row = "%10s %8s %13s %11s %9s %11s %8s %16s%n";
    out.printf(
        row,
        "launches",
        "seconds",
        "resident MiB",
        "malloc KiB",
        "heap KiB",
        "device KiB",
        "handles",
        "before collection");
    long start = System.nanoTime();
    List<Sample> samples = new ArrayList<>();
    for (int i = 1; i <= SAMPLES; i++) {
      runUntil(total * i / SAMPLES);
      int uncollected = census.handles();
      Sample now = sample();
      samples.add(now);
      long seconds = (System.nanoTime() - start) / 1_000_000_000;
      out.printf(
          row,
          launches,
          seconds,
          shown(now.resident(), 20),
          shown(now.malloc(), 10),
          now.heap() >> 10,
          now.deviceMemory() >> 10,
          now.handles(),
          uncollected);
    }
    List<String> growth = new ArrayList<>();
    for (Gauge gauge : GAUGES) {
      long early = samples.stream().limit(WARM).mapToLong(gauge.value()).max().orElseThrow();
      long late = samples.stream().skip(SAMPLES - 2).mapToLong(gauge.value()).min().orElseThrow();
      if (late > early + gauge.slack()) {
        growth.add("%s grew from %s to %s.".formatted(gauge.name(), early, late));
      }
    }
    return growth;
  }

  private void runUntil(long count) {
    Errand[] errands = Errand.values();
    DeviceArray<int[]> counter = device.allocate(int[].class, 1);
    int counted = 0;
    while (launches < count) {
      // Most launches of a busy program are in chains.
      Errand errand = random.nextBoolean() ? Errand.CHAIN : errands[random.nextInt(errands.length)];
      int length = LENGTHS[random.nextInt(LENGTHS.length)];
      errand.run(device, length, random.nextInt(1000), random.nextBoolean());
      for (int i = 0; i < burst; i++) {
        new StepsLauncher(device).addAsync(Range.single(), 1, counter);
      }
      counted += burst;
      launches += errand.launches() + burst;
    }
    Visit.require(counter.download()[0] == counted);
  }

  private Sample sample() {
    census.settle();
    Runtime jvm = Runtime.getRuntime();
    long heap = jvm.totalMemory() - jvm.freeMemory();
    return new Sample(
        NativeMemory.resident(), NativeMemory.foreign(), heap, census.bytes(), census.handles());
  }

  private static String shown(long bytes, int shift) {
    return bytes == NativeMemory.UNKNOWN ? "unknown" : Long.toString(bytes >> shift);
  }
}
