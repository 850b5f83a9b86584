package dev.kiln.runtime.tune;

import dev.kiln.Device;
import dev.kiln.runtime.backend.Backend;
import java.util.concurrent.TimeUnit;

/**
 * When a device's kernels are worth tuning. Times are in nanoseconds.
 *
 * @param search the time that launches must have used before candidates are tried
 * @param build what a new program counts as costing the user
 * @param group the same for a new shape of group
 * @param longest the longest launch that may be a trial
 * @param fewestItems what it takes to keep the device busy
 */
public record Limits(long search, long build, long group, long longest, long fewestItems) {
  /** A trial may be several times slower, and such a system stops a launch after two seconds. */
  private static final long LONGEST_WATCHED = TimeUnit.MILLISECONDS.toNanos(200);

  private static final int ITEMS_PER_UNIT = 128;

  public static Limits of(Backend device, long search) {
    // A CPU builds on the cores that the kernel needs, and again for each group. Elsewhere, a
    // build only costs a program that has to wait for it at its exit.
    boolean cpu = device.capabilities().type() == Device.Type.CPU;
    return new Limits(
        search,
        cpu ? search / 2 : search / 10,
        cpu ? search / 4 : 0,
        device.stopsLongLaunches() ? LONGEST_WATCHED : Long.MAX_VALUE,
        (long) ITEMS_PER_UNIT * device.capabilities().computeUnits());
  }

  /** The time used after which an earlier process's choice is taken up, which is cheap. */
  public static long recall(long search) {
    return search / 100;
  }
}
