package dev.kiln.runtime.jtp;

import dev.kiln.KilnException;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.backend.Lane;
import dev.kiln.runtime.backend.Workers;
import java.lang.reflect.Array;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One launch on JTP. It chooses how the work-items are run. */
final class JtpLaunch implements Backend.Task {
  /** Whether a class has launched outside any static initialiser, and so is past its own. */
  private static final ClassValue<AtomicBoolean> INITIALISED =
      new ClassValue<>() {
        @Override
        protected AtomicBoolean computeValue(Class<?> type) {
          return new AtomicBoolean();
        }
      };

  private final Job job;
  private final JtpArguments arguments;
  private final int threads;
  private final List<Hazards.Updated> colliding;
  private final @Nullable SplitLoops split;

  JtpLaunch(Job job, boolean inPlace) {
    this.job = job;
    arguments = new JtpArguments(job, inPlace);
    colliding = job.colliding();
    // Another thread would wait for the initialiser that is waiting for it.
    List<Class<?>> initialising = initialising(job.body().owner());
    threads = initialising.isEmpty() ? Workers.CORES : 1;
    split = hasBarriers() ? SplitLoops.of(job) : null;
    if (hasBarriers() && split == null && initialising.contains(job.body().owner())) {
      throw new KilnException(
          job.name()
              + " takes a thread for each item, so JTP cannot run it while its class is being initialised");
    }
  }

  @Override
  public String variant(String planned) {
    return split != null ? "split" : hasBarriers() ? "threads" : "java";
  }

  @Override
  public Command start(Lane lane, List<Command> after, boolean blocking) {
    Object[] values = arguments.open();
    long start = System.nanoTime();
    Object result;
    try {
      result = run(values);
    } catch (Item.Faulted e) {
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
    var copies = new PrivateCopies(job, colliding, values, threads);
    try {
      return run(values, copies);
    } finally {
      copies.merge();
    }
  }

  private @Nullable Object run(Object[] values, PrivateCopies copies) {
    var loops = new Loops(job, copies);
    if (split != null) {
      split.run(copies);
    } else if (hasBarriers()) {
      new ThreadPerItem(job, values).run();
    } else if (job.body().combine() != null) {
      return loops.reduce(job.body().combine());
    } else if (job.kernel().grouped()) {
      loops.forEachGroup();
    } else {
      loops.forEachItem();
    }
    return null;
  }

  /** It comes after the slices are copied back, because it may lie in one of them. */
  private void store(Object result) {
    var storage = (JtpStorage) job.result().storage();
    int position = job.result().placement().from();
    Array.set(storage.leaf(position), storage.offset(position), result);
  }

  private boolean hasBarriers() {
    return job.kernel().split() != null;
  }

  /** The classes whose static initialisers led here, until one launch has been without any. */
  private static List<Class<?>> initialising(Class<?> owner) {
    AtomicBoolean initialised = INITIALISED.get(owner);
    if (initialised.get()) {
      return List.of();
    }
    List<Class<?>> classes =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(
                frames ->
                    frames
                        .filter(frame -> frame.getMethodName().equals("<clinit>"))
                        .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                        .toList());
    initialised.set(classes.isEmpty());
    return classes;
  }
}
