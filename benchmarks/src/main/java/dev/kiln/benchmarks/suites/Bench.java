package dev.kiln.benchmarks.suites;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Convolve;
import dev.kiln.benchmarks.jobs.Histogram;
import dev.kiln.benchmarks.jobs.Job;
import dev.kiln.benchmarks.jobs.Mandelbrot;
import dev.kiln.benchmarks.jobs.Matmul;
import dev.kiln.benchmarks.jobs.Nbody;
import dev.kiln.benchmarks.jobs.PartialSums;
import dev.kiln.benchmarks.jobs.Saxpy;
import dev.kiln.benchmarks.jobs.Spmv;
import dev.kiln.benchmarks.jobs.Stencil;
import dev.kiln.benchmarks.jobs.TiledMatmul;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Contender;
import dev.kiln.benchmarks.measure.Race;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.opencl.RawDevice;
import dev.kiln.benchmarks.opencl.RawLaunch;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the suites share: the devices, the sizes, the clock and the report. */
final class Bench {
  private final Size size;
  private final Pattern rows;
  private @Nullable RawDevice raw;
  private boolean failed;

  Bench(Size size, Pattern rows) {
    this.size = size;
    this.rows = rows;
  }

  /** Returns what the title of a row must contain. */
  Pattern rows() {
    return rows;
  }

  Size size() {
    return size;
  }

  int pick(int full, int small) {
    return size == Size.SMALL ? small : full;
  }

  Race race() {
    return size == Size.SMALL ? new Race(3, 0, 0.001, 0.1) : new Race(15, 0.04, 0.01, 0.5);
  }

  /** Returns the device that Kiln chooses. */
  Device device() {
    return Device.best();
  }

  /** Returns the same device, in a context of its own. */
  RawDevice raw() {
    if (raw == null) {
      raw = RawDevice.named(device().name());
    }
    return raw;
  }

  /**
   * Makes many tiny launches, so that the JIT has compiled Kiln's host code as it has in a program
   * that runs for a while. Interpreted, it would be slower than the shortest kernels.
   */
  void warmHost() {
    var blas = new BlasLauncher(device());
    Range range = Range.of(1024);
    try (Uploads uploads = new Uploads(device())) {
      DeviceArray<float[]> x = uploads.of(new float[1024]);
      DeviceArray<float[]> y = uploads.of(new float[1024]);
      for (int round = 0; round < pick(100, 0); round++) {
        queued(() -> blas.saxpyAsync(range, 1f, x, y)).run(70);
        queued(() -> blas.sumAsync(range, x, y)).run(30);
      }
    }
  }

  /** Returns the fastest launch. A small run tries two, since PoCL compiles for each group size. */
  RawLaunch fastest(List<RawLaunch> candidates) {
    return race().fastest(candidates.stream().limit(pick(Integer.MAX_VALUE, 2)).toList());
  }

  /** Spares the kernels that have not run yet the seconds of use before Kiln tunes them. */
  void tuneAtOnce() {
    if (size != Size.SMALL) {
      System.setProperty("kiln.tune.after", "0");
    }
  }

  /** Launches until Kiln has tuned the kernel, if it does, and returns the variant. */
  String tuned(Supplier<Event> launch) {
    launch.get().await(); // It may build a program.
    long start = System.nanoTime();
    while (true) {
      Event event = launch.get();
      event.await();
      String variant = event.variant().orElseThrow();
      // The tuner starts within a few launches, or never.
      double seconds = (System.nanoTime() - start) * 1e-9;
      if (size == Size.SMALL
          || variant.endsWith("tuned")
          || (seconds > 0.5 && !variant.endsWith("tuning"))) {
        return variant;
      }
    }
  }

  /** Returns the ten jobs, each made when it is needed. */
  List<Supplier<Job<?>>> jobs(int matrix, int bodies) {
    int elements = elements();
    int grid = pick(8192, 128);
    return List.of(
        () -> new Saxpy(elements),
        () -> new Matmul(pick(matrix, 64)),
        () -> new TiledMatmul(pick(matrix, 64)),
        () -> new Stencil(grid),
        () -> new Convolve(grid),
        () -> new Mandelbrot(grid / 2),
        () -> new Nbody(pick(bodies, 256)),
        () -> new Spmv(elements / 16),
        () -> new Histogram(elements),
        () -> new PartialSums(elements));
  }

  /** Returns the length of a large vector. */
  int elements() {
    return pick(1 << 26, 1 << 17);
  }

  void report(Row row) {
    System.out.println(row.markdown());
  }

  /** Runs one part of a suite. If it fails, the report says so and the other parts still run. */
  void attempt(String part, Runnable body) {
    try {
      body.run();
    } catch (RuntimeException | LinkageError e) {
      failed = true;
      e.printStackTrace(System.err);
      String reason = e.toString().lines().findFirst().orElseThrow().replace('|', '/');
      System.out.println("| " + part + " | FAILED: " + reason + " | | | | | |");
    }
  }

  boolean hasFailed() {
    return failed;
  }

  /** Returns the variant of this thread's latest launch. */
  static String variant(Device device) {
    return device.lastLaunch().flatMap(Event::variant).orElseThrow();
  }

  /** Returns a contender that waits only for the last launch of a batch, as the baseline does. */
  static Contender queued(Supplier<Event> launch) {
    return Contender.queued(launch, Event::await);
  }
}
