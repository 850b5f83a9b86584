package dev.kiln.tests.campaign;

import dev.kiln.Device;
import dev.kiln.tests.generator.Program;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Tries the programs of consecutive seeds on several threads. */
public final class Campaign {
  private static final int LARGEST_BATCH = 25;
  private static final Duration HUNG = Duration.ofMinutes(3);

  /**
   * What to run.
   *
   * @param shapes seeds of other shapes are passed over
   * @param limit the time after which no further program starts
   * @param mostFailures the number of failures after which none does
   */
  public record Plan(
      long seed,
      int count,
      Set<Program.Shape> shapes,
      List<Device> devices,
      int threads,
      Duration limit,
      int mostFailures,
      Plant plant) {}

  private record Running(Program program, long since) {}

  private final Plan plan;
  private final Consumer<Program> starts;
  private final Batch batch;
  private final long began = System.nanoTime();
  private final AtomicLong taken = new AtomicLong();
  private final Map<Thread, Running> running = new ConcurrentHashMap<>();

  private Campaign(Plan plan, Consumer<Program> starts, Consumer<Failure> failures) {
    this.plan = plan;
    this.starts = starts;
    batch = new Batch(plan.devices(), plan.plant(), new Tally(), failures);
  }

  /** Runs a plan. The consumers are called from its threads. */
  public static Tally run(Plan plan, Consumer<Program> starts, Consumer<Failure> failures)
      throws InterruptedException {
    var campaign = new Campaign(plan, starts, failures);
    var workers = new CompletableFuture<?>[plan.threads()];
    for (int t = 0; t < workers.length; t++) {
      workers[t] = CompletableFuture.runAsync(campaign::work, Campaign::startThread);
    }
    campaign.watch(CompletableFuture.allOf(workers));
    return campaign.batch.tally();
  }

  private static void startThread(Runnable task) {
    var thread = new Thread(task, "campaign");
    thread.setDaemon(true);
    thread.start();
  }

  private void work() {
    int size = Math.max(1, Math.min(LARGEST_BATCH, plan.count() / plan.threads()));
    for (long from; goesOn() && (from = taken.getAndAdd(size)) < plan.count(); ) {
      List<Program> programs =
          LongStream.range(from, Math.min(from + size, plan.count()))
              .mapToObj(k -> Program.of(plan.seed() + k))
              .filter(program -> plan.shapes().contains(program.shape()))
              .toList();
      try {
        batch.run(programs, this::start);
      } finally {
        running.remove(Thread.currentThread());
      }
    }
  }

  private boolean start(Program program) {
    if (!goesOn()) {
      return false;
    }
    running.put(Thread.currentThread(), new Running(program, System.nanoTime()));
    starts.accept(program);
    return true;
  }

  private boolean goesOn() {
    return System.nanoTime() - began < plan.limit().toNanos()
        && batch.tally().get(Tally.FAILED) < plan.mostFailures();
  }

  /** Waits for the workers. A launch cannot be stopped, so a hung one ends the campaign. */
  private void watch(CompletableFuture<?> workers) throws InterruptedException {
    while (true) {
      try {
        workers.get(1, TimeUnit.SECONDS);
        return;
      } catch (ExecutionException e) {
        throw new IllegalStateException("The campaign broke down", e);
      } catch (TimeoutException e) {
        List<Running> hung =
            running.values().stream()
                .filter(r -> System.nanoTime() - r.since() > HUNG.toNanos())
                .toList();
        for (Running one : hung) {
          batch.tally().add(Tally.FAILED);
          batch.failures().accept(new Failure(one.program(), "still running after " + HUNG, ""));
        }
        if (!hung.isEmpty()) {
          return;
        }
      }
    }
  }
}
