package dev.kiln.runtime.jtp;

import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Workers;
import dev.kiln.runtime.layout.Access;
import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Runs a kernel with barriers in its split form, where one thread runs all items of a group. */
final class SplitLoops {
  private static final String DEBUG = "kiln.jtp.debug";
  private static final int CHUNKS_PER_THREAD = 16;

  private final Job job;
  private final MethodHandle constructor;

  /** Instances between two chunks, so that a thread allocates its memory once. */
  private final Queue<SplitGroup> idle = new ConcurrentLinkedQueue<>();

  private SplitLoops(Job job, MethodHandle constructor) {
    this.job = job;
    this.constructor = constructor;
  }

  /** Null if the kernel has to take a thread for each item. */
  static @Nullable SplitLoops of(Job job) {
    String reason = Settings.flag(DEBUG, false) ? DEBUG + " is true" : obstacle(job);
    if (reason.isEmpty()) {
      return new SplitLoops(
          job,
          SplitClasses.constructor(
              job.body().owner(), Objects.requireNonNull(job.kernel().split())));
    }
    Settings.LOG.log(
        Level.DEBUG, () -> job.name() + " takes a thread for each item, because " + reason);
    return null;
  }

  private static String obstacle(Job job) {
    List<Input> inputs = job.kernel().inputs();
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i).use().isArray() && !Rows.fits(job.array(i).placement().shape())) {
        return "the rows of " + inputs.get(i).name() + " differ too much in length";
      }
    }
    return Objects.requireNonNull(job.kernel().split()).obstacle();
  }

  void run(PrivateCopies copies) {
    int threads = copies.threads;
    long groups = job.range().count() / Item.groupSize(job.range());
    long size = (groups - 1) / ((long) threads * CHUNKS_PER_THREAD) + 1;
    Workers.run(
        (int) ((groups - 1) / size + 1),
        threads,
        chunk -> {
          SplitGroup reused = idle.poll();
          SplitGroup group = reused == null ? create(copies.take()) : reused;
          group.runGroups(chunk * size, Math.min(groups, (chunk + 1) * size));
          idle.add(group);
        });
  }

  private SplitGroup create(Object[] arguments) {
    try {
      var group = (SplitGroup) constructor.invokeExact();
      group.open(job, arguments);
      return group;
    } catch (Throwable e) {
      throw Access.rethrow(e);
    }
  }
}
