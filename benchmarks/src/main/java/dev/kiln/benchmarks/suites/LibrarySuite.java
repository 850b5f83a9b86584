package dev.kiln.benchmarks.suites;

import dev.kiln.CommandQueue;
import dev.kiln.benchmarks.library.LibraryJob;
import dev.kiln.benchmarks.library.LibraryJobs;
import dev.kiln.benchmarks.library.Vendor;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The kernels library against NVIDIA's. On another device, or at small sizes, a copy stands in as
 * the measure, and there are no targets.
 */
final class LibrarySuite {
  private LibrarySuite() {}

  static void run(Bench bench) {
    List<LibraryJob> all = LibraryJobs.all(bench.size() == Size.SMALL);
    Pattern rows = bench.rows();
    List<LibraryJob> jobs = all.stream().filter(job -> rows.matcher(job.title()).find()).toList();
    if (jobs.isEmpty()) {
      throw new IllegalArgumentException("No row matches " + rows);
    }
    boolean nvidia = bench.size() != Size.SMALL && bench.device().vendor().contains("NVIDIA");
    int samples = bench.pick(20, 3);
    try (CommandQueue queue = bench.device().newQueue(CommandQueue.Option.PROFILING)) {
      List<Timing> rivals =
          nvidia ? Vendor.times(jobs) : List.of(all.get(0).run(queue, samples).time());
      for (int i = 0; i < jobs.size(); i++) {
        LibraryJob job = jobs.get(i);
        Timing rival = rivals.get(nvidia ? i : 0);
        bench.attempt(
            job.title(),
            () -> {
              LibraryJob.Result kiln = job.run(queue, samples);
              bench.report(
                  nvidia
                      ? new Row(
                          job.title(), kiln.variant(), kiln.time(), "NVIDIA", rival, job.target())
                      : new Row(
                          job.title(), kiln.variant(), kiln.time(), all.get(0).title(), rival));
            });
      }
    }
  }
}
