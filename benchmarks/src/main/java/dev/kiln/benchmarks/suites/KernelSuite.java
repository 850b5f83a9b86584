package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.jobs.Job;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import dev.kiln.benchmarks.opencl.RawLaunch;
import java.util.List;
import java.util.function.Supplier;

/** The ten kernels with Kiln's checks on, against the same arithmetic written by hand. */
final class KernelSuite {
  private KernelSuite() {}

  static void run(Bench bench) {
    bench.warmHost();
    bench.tuneAtOnce();
    for (Supplier<Job<?>> make : bench.jobs(4096, 1 << 17)) {
      Job<?> job = make.get();
      if (bench.rows().matcher(job.title()).find()) {
        bench.attempt(job.title(), () -> compare(bench, job));
      }
    }
  }

  private static <A> void compare(Bench bench, Job<A> job) {
    try (Uploads uploads = new Uploads(bench.device());
        HandWritten<A> byHand = new HandWritten<>(bench, job)) {
      DeviceArray<A> out = uploads.of(job.newOutput());
      compare(bench, job, job.kiln(uploads, out), out, byHand, true);
      job.kilnFast(uploads, out).ifPresent(fast -> compare(bench, job, fast, out, byHand, false));
    }
  }

  private static <A> void compare(
      Bench bench,
      Job<A> job,
      Supplier<Event> kiln,
      DeviceArray<A> out,
      HandWritten<A> byHand,
      boolean exact) {
    String variant = bench.tuned(kiln);
    out.upload(job.newOutput());
    kiln.get().await();
    A result = out.download();
    RawLaunch raw = byHand.fastest(exact);
    Check check = exact ? Check.EXACT : job.inexact();
    check.sample("Kiln against Java", result, job.expected());
    check.whole("Kiln against OpenCL", result, byHand.result(raw));

    List<Timing> times = bench.race().run(Bench.queued(kiln), raw);
    String title = job.title() + (exact ? "" : " FAST");
    String rival = (exact ? "OpenCL exact, " : "OpenCL default, ") + raw.group();
    double target =
        switch (job.entry()) {
          case "matmul" -> 0.35;
          case "convolve" -> 0.55;
          case "stencil" -> 0.8;
          case "spmv" -> 1.05;
          default -> 1;
        };
    bench.report(new Row(title, variant, times.get(0), rival, times.get(1)).atMost(target));
  }
}
