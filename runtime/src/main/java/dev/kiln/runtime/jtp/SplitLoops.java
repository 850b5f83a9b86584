package dev.kiln.runtime.jtp;

import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Workers;
import dev.kiln.runtime.layout.PrivateAccess;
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

  private final Launch launch;
  private final MethodHandle constructor;

  /** Instances between two chunks, so that a thread allocates its memory once. */
  private final Queue<SplitGroup> idle = new ConcurrentLinkedQueue<>();

  private SplitLoops(Launch launch, MethodHandle constructor) {
    this.launch = launch;
    this.constructor = constructor;
  }

  /** Null if the kernel has to take a thread for each item. */
  static @Nullable SplitLoops of(Launch launch) {
    String reason = Settings.flag(DEBUG, false) ? DEBUG + " is true" : obstacle(launch);
    if (reason.isEmpty()) {
      return new SplitLoops(
          launch,
          SplitClasses.constructor(
              launch.body().owner(), Objects.requireNonNull(launch.kernel().split())));
    }
    Settings.LOG.log(
        Level.DEBUG, () -> launch.name() + " takes a thread for each item, because " + reason);
    return null;
  }

  private static String obstacle(Launch launch) {
    List<Input> inputs = launch.kernel().inputs();
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i).use().isArray() && !Rows.fits(launch.array(i).placement().shape())) {
        return "the rows of " + inputs.get(i).name() + " differ too much in length";
      }
    }
    return Objects.requireNonNull(launch.kernel().split()).obstacle();
  }

  void run(PrivateCopies copies) {
    int threads = copies.threads;
    long groups = launch.range().count() / Item.groupSize(launch.range());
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
      group.open(launch, arguments);
      return group;
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
  }
}
