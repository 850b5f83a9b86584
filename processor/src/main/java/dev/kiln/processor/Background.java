package dev.kiln.processor;

import dev.kiln.compiler.collision.Collisions;
import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.processor.handwritten.Twin;
import dev.kiln.processor.model.KernelClass;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs the back end beside javac, since it is most of the processor's work, and writes what it
 * makes.
 */
final class Background {
  private static final int THREADS = Math.min(Runtime.getRuntime().availableProcessors(), 4);

  private final Units units;
  private final Reporter reporter;
  private final Deque<Job> jobs = new ArrayDeque<>();
  private final Executor threads = pool();

  /** javac waits for these, so they do not queue behind the back end. */
  private final Executor checkers = pool();

  private record Job(List<Kernel> kernels, CompletableFuture<ResourceWriter.Output> output) {}

  Background(Units units, Reporter reporter) {
    this.units = units;
    this.reporter = reporter;
  }

  /** Its threads end by themselves, as a build daemon may drop a compilation at any time. */
  static Executor pool() {
    var pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              var thread = new Thread(task, "kiln-compiler");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Starts to look for the dependences between items that refuse a kernel. */
  CompletableFuture<List<Finding>> check(Kernel kernel) {
    return CompletableFuture.supplyAsync(() -> Collisions.check(kernel), checkers);
  }

  void start(KernelClass owner, List<Kernel> kernels, List<Twin> twins) {
    jobs.add(
        new Job(
            Stream.concat(kernels.stream(), twins.stream().map(Twin::java)).toList(),
            CompletableFuture.supplyAsync(
                () -> ResourceWriter.run(owner.binaryName(), owner.fingerprint(), kernels, twins),
                threads)));
  }

  /** Writes the resources of the classes that are done, in order, or waits to write them all. */
  void collect(boolean all) {
    while (!jobs.isEmpty() && (all || jobs.element().output().isDone())) {
      Job job = jobs.remove();
      try {
        ResourceWriter.Output output = job.output().join();
        output.plans().forEach(reporter::explain);
        for (Map.Entry<String, byte[]> resource : output.resources().entrySet()) {
          units.write(resource.getKey(), resource.getValue());
        }
      } catch (IOException | RuntimeException e) {
        Throwable cause =
            e instanceof CompletionException ? Objects.requireNonNull(e.getCause()) : e;
        // javac has dropped the class's elements by now, but a position still finds its line.
        if (cause instanceof ResourceWriter.Failure failure) {
          reporter.failed(
              job.kernels().get(failure.kernel).at(), Objects.requireNonNull(failure.getCause()));
        } else {
          reporter.failed(job.kernels().get(0).at(), cause);
        }
      }
    }
  }
}
