package dev.kiln.runtime.jtp;

import dev.kiln.KilnException;
import dev.kiln.Range;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.ir.PrintLog;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.backend.Workers;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One launch on JTP. It chooses how the work-items are run. */
final class JtpLaunch implements Work {
  private final Launch launch;
  private final JtpArguments arguments;
  private final int threads;
  private final List<Hazards.Updated> colliding;
  private final @Nullable SplitLoops split;

  JtpLaunch(Launch launch, boolean inPlace) {
    this.launch = launch;
    arguments = new JtpArguments(launch, inPlace);
    colliding = launch.colliding();
    // Another thread would wait for the initialiser that is waiting for it.
    List<Class<?>> initialising = launch.initialising();
    split = hasBarriers() ? SplitLoops.of(launch) : null;
    // The kernel's own method prints at once, so only a single thread keeps the lines in order.
    boolean prints = split == null && PrintLog.among(launch.kernel().inputs()) >= 0;
    // A twin may be any Java, so nothing tells whether its items meet at an element.
    boolean alone =
        prints || launch.body().inOrder() || launch.isConfined() || launch.kernel().isHandWritten();
    threads = initialising.isEmpty() && !alone ? Workers.CORES : 1;
    if (hasBarriers() && split == null && initialising.stream().anyMatch(launch::uses)) {
      throw new KilnException(
          launch.name()
              + " takes a thread for each item, so JTP cannot run it while a class of its code is being initialised");
    }
  }

  static Command runInPlace(
      Launch.Body body,
      Range range,
      Object[] arguments,
      AtomicBoolean memo,
      Consumer<Object> result) {
    var loops = new Loops(body, range, 1, new PrivateCopies(arguments, Workers.CORES), memo);
    try {
      if (body.combine() == null && !body.coarse()) {
        loops.forEachItem(body.loop());
      } else if (body.combine() == null) {
        loops.inFixedChunks();
      } else {
        result.accept(loops.reduce(body.combine()));
      }
      return Command.Done.NOTHING;
    } catch (Item.Faulted e) {
      return new Command.Done(0, e.fault());
    }
  }

  @Override
  public String variantName() {
    return split != null ? "split" : hasBarriers() ? "threads" : "java";
  }

  @Override
  public Command start(List<Command> after) {
    Object[] values = arguments.open();
    long start = System.nanoTime();
    Object result;
    try {
      result = run(values);
    } catch (Item.Faulted e) {
      arguments.close();
      return new Command.Done(0, e.fault());
    }
    long nanos = System.nanoTime() - start;
    arguments.close();
    if (result != null) {
      store(result);
    }
    return new Command.Done(nanos, null);
  }

  /** Gives the result of a reduction. */
  private @Nullable Object run(Object[] values) {
    var copies = new PrivateCopies(launch, colliding, values, threads);
    try {
      return run(values, copies);
    } finally {
      copies.merge();
    }
  }

  private @Nullable Object run(Object[] values, PrivateCopies copies) {
    var loops =
        new Loops(launch.body(), launch.range(), launch.kernel().subgroup(), copies, quick());
    if (split != null) {
      split.run(copies);
    } else if (hasBarriers()) {
      new ThreadPerItem(launch, values).run();
    } else if (launch.body().combine() != null) {
      return loops.reduce(launch.body().combine());
    } else if (launch.body().coarse()) {
      loops.inFixedChunks();
    } else if (launch.kernel().grouped()) {
      loops.forEachGroup();
    } else {
      ConstantLoops.run(launch, values, loops::forEachItem);
    }
    return null;
  }

  private AtomicBoolean quick() {
    if (launch.memo().get() instanceof AtomicBoolean known) {
      return known;
    }
    var fresh = new AtomicBoolean();
    launch.memo().compareAndSet(null, fresh);
    return fresh;
  }

  /** It comes after the slices are copied back, because it may lie in one of them. */
  private void store(Object result) {
    ((JtpStorage) launch.result().storage()).set(launch.result().placement().from(), result);
  }

  private boolean hasBarriers() {
    return launch.kernel().split() != null;
  }
}
