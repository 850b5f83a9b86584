package dev.kiln.benchmarks.suites;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.jobs.BarrierJob;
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
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Contender;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The Java thread pool against the plain Java that it should match. */
final class JtpSuites {
  private JtpSuites() {}

  static void plain(Bench bench) {
    int n = bench.pick(1 << 24, 1 << 16);
    int grid = bench.pick(2048, 64);
    List<Supplier<Job<?>>> others =
        List.of(
            () -> new Matmul(grid / 4),
            () -> new Stencil(2 * grid),
            () -> new Convolve(grid),
            () -> new Mandelbrot(grid / 4),
            () -> new Nbody(2 * grid),
            () -> new Spmv(n / 64));
    againstStream(bench, new Saxpy(n), ", first kernel");
    others.forEach(make -> againstStream(bench, make.get(), ""));
    // A loop that several kernels share can no longer inline any of them.
    againstStream(bench, new Saxpy(n), ", after " + others.size() + " others");
    againstStream(bench, new Saxpy(n / 64), ", after " + others.size() + " others");
  }

  static void barriers(Bench bench) {
    int n = bench.pick(1 << 22, 1 << 16);
    againstLoops(bench, new Histogram(n));
    againstLoops(bench, new PartialSums(n));
    againstLoops(bench, new TiledMatmul(bench.pick(512, 32)));
  }

  private static <A> void againstStream(Bench bench, Job<A> job, String note) {
    String title = job.title() + note;
    bench.attempt(
        title,
        () -> bench.report(compare(bench, job, title, "parallel stream", job::stream).atMost(1)));
  }

  private static <A> void againstLoops(Bench bench, BarrierJob<A> job) {
    String title = job.title();
    bench.attempt(
        title,
        () -> bench.report(compare(bench, job, title, "parallel loops", job::loops).atMost(3)));
  }

  private static <A> Row compare(
      Bench bench, Job<A> job, String title, String rival, Consumer<A> plain) {
    try (Uploads uploads = new Uploads(Device.jtp())) {
      DeviceArray<A> out = uploads.of(job.newOutput());
      Supplier<Event> kiln = job.kiln(uploads, out);
      String variant = kiln.get().variant().orElseThrow();
      A plainOut = job.newOutput();
      plain.accept(plainOut);
      Check.EXACT.sample(rival, plainOut, job.expected());
      Check.EXACT.whole("JTP", out.download(), plainOut);

      List<Timing> times =
          bench
              .race()
              .forHostCode()
              .run(
                  Contender.blocking(() -> kiln.get().await()),
                  Contender.blocking(() -> plain.accept(plainOut)));
      return new Row(title, variant, times.get(0), rival, times.get(1));
    }
  }
}
