package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Settings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * PoCL's CPU devices keep the private memory of a whole group on the stack of one thread, and the
 * process dies if that overflows. No query tells how large the stack is, or what a kernel needs of
 * it. So Kiln gives those threads far more than usual, and counts what kernels need.
 */
final class GroupStack {
  /** It allows 64 KiB for each item of PoCL's largest group. Only what is used takes memory. */
  private static final long LARGE = 256 << 20;

  /** What a thread gets on macOS, and less than it does elsewhere. */
  private static final long SMALLEST = 512 << 10;

  /** What PoCL's threads have, or 0 if that is not known. */
  private static volatile long size;

  private GroupStack() {}

  /** The bytes that Kiln may count for a group. A quarter is left for the driver's temporaries. */
  static long room(boolean runsInCall) {
    return (runsInCall ? Daemons.LARGE_STACK : size == 0 ? SMALLEST : size) / 4 * 3;
  }

  /** Runs the calls that load the drivers, in which PoCL starts its threads. */
  static <T> T enlarging(Supplier<T> calls) {
    long usual = SignalLibrary.threadStack(0);
    if (Signals.loadedLibraries(".*/libpocl.*").isEmpty()) {
      size = SignalLibrary.threadStack(isAddressSpaceFree() ? Math.max(LARGE, usual) : 0);
    } else if (size == 0) {
      size = usual; // Another library has loaded PoCL.
    }
    try {
      return calls.get();
    } finally {
      SignalLibrary.threadStack(usual);
    }
  }

  /** Where even unused memory is rationed, PoCL could fail to start its threads. */
  private static boolean isAddressSpaceFree() {
    try {
      return !Files.readAllLines(Path.of("/proc/sys/vm/overcommit_memory")).contains("2")
          && Files.readAllLines(Path.of("/proc/self/limits")).stream()
              .noneMatch(line -> line.matches("Max (address space|data size) +\\d.*"));
    } catch (IOException e) {
      Settings.LOG.log(Level.DEBUG, "The limits of this process are not known", e);
      return false;
    }
  }
}
