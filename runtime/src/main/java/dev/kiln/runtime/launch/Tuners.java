package dev.kiln.runtime.launch;

import dev.kiln.Range;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.tune.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The tuners of a kernel, one for each device, variant and size class. */
final class Tuners {
  /** Fewer indexes are no work for any device. */
  private static final int FEWEST = 256;

  private static final int MOST_CLASSES = 256;

  private final LinkedKernel kernel;
  private final boolean on = Settings.flag("kiln.tune", true);
  private final long after =
      TimeUnit.MILLISECONDS.toNanos(Settings.number("kiln.tune.after", 2000, 0, Integer.MAX_VALUE));
  private final Map<List<?>, SizeClass> classes = new HashMap<>();
  private int launches;
  private long since;
  private volatile boolean awake;

  Tuners(LinkedKernel kernel) {
    this.kernel = kernel;
  }

  /**
   * Whether the merge and the group of a launch are Kiln's to choose. Those of a reduction are not,
   * since its bits depend on them. A group that the user gives is kept, as the kernel sees it.
   */
  boolean suit(Range range, Backend device) {
    return on
        && device.timesLaunches()
        && range.count() >= FEWEST
        && (kernel.spec.grouped() || !range.hasGroup())
        && kernel.resultArray == null
        && kernel.printLog < 0
        && !kernel.spec.hasTiles()
        && !kernel.spec.isHandWritten();
  }

  /** Whether the kernel can have used enough time to matter. The first launch includes a build. */
  boolean areAwake() {
    if (!awake) {
      long now = System.nanoTime();
      since = launches++ < 2 ? now : since;
      awake = now - since >= Limits.recall(after);
    }
    return awake;
  }

  /** The class of a launch; null if there are too many. */
  synchronized @Nullable SizeClass find(Choice plain, PreparedLaunch launch) {
    Backend device = launch.backend();
    var numbers = new LaunchNumbers(kernel, launch);
    List<?> key = List.of(device, plain.variant(), numbers.sizeClass());
    if (classes.size() >= MOST_CLASSES) {
      return classes.get(key);
    }

    return classes.computeIfAbsent(
        key,
        unused ->
            new SizeClass(
                kernel, device, numbers, plain, launch.range(), Limits.of(device, after)));
  }
}
