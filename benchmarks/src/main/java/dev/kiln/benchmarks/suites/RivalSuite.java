package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.jobs.Job;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Contender;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The ten kernels against what a Java programmer would use instead. No contender copies data. */
final class RivalSuite {
  private RivalSuite() {}

  static void run(Bench bench) {
    bench.warmHost();
    boolean slow = bench.size() == Size.SLOW;
    for (Supplier<Job<?>> make : bench.jobs(slow ? 4096 : 1024, slow ? 1 << 17 : 1 << 14)) {
      Job<?> job = make.get();
      bench.attempt(job.title(), () -> compare(bench, job));
    }
  }

  private static <A> void compare(Bench bench, Job<A> job) {
    A streamed = job.newOutput();
    A rivalOut = job.newOutput();
    AparapiKernel aparapi = job.aparapi(rivalOut);
    try (Uploads uploads = new Uploads(bench.device())) {
      DeviceArray<A> out = uploads.of(job.newOutput());
      Supplier<Event> exact = job.kiln(uploads, out);
      String variant = exact.get().variant().orElseThrow();
      A right = out.download();
      Check.EXACT.sample("Kiln", right, job.expected());
      job.stream(streamed);
      job.checkStream(streamed, right);

      aparapi.setExplicit(true);
      Runnable rival = aparapi.on(bench.device().name(), job.size(), job.group());
      rival.run();
      aparapi.fetch(rivalOut);
      job.inexact().whole("Aparapi", rivalOut, right);

      List<Contender> contenders = new ArrayList<>();
      contenders.add(Contender.blocking(() -> job.stream(streamed)));
      contenders.add(Contender.blocking(rival));
      // The rivals can only block, so here Kiln waits for each launch too.
      contenders.add(Contender.blocking(() -> exact.get().await()));
      // Aparapi's arithmetic is OpenCL's default, and so is FAST.
      Optional<Supplier<Event>> fast = job.kilnFast(uploads, out);
      String fastVariant = variant;
      if (fast.isPresent()) {
        out.upload(job.newOutput());
        fastVariant = fast.get().get().variant().orElseThrow();
        job.inexact().whole("Kiln FAST", out.download(), right);
        contenders.add(Contender.blocking(() -> fast.get().get().await()));
      }

      List<Timing> times = bench.race().brief().run(contenders.toArray(Contender[]::new));
      String title = job.title() + (fast.isPresent() ? " FAST" : "");
      Timing likeAparapi = times.get(times.size() - 1);
      bench.report(new Row(title, fastVariant, likeAparapi, "Aparapi", times.get(1)));
      bench.report(new Row(job.title(), variant, times.get(2), "parallel stream", times.get(0)));
    } finally {
      aparapi.dispose();
    }
  }
}
