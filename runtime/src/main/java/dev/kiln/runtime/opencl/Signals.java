package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * Defends the JVM's signal handlers, on which its null checks, divisions and safepoints rely, from
 * drivers on Linux.
 *
 * <p>PoCL's handler of SIGFPE skips the instruction, so that {@code 7 / 0} gives 7 anywhere in the
 * process. LLVM, inside PoCL and other drivers, installs one-shot handlers for crashes: the JVM's
 * next harmless SIGSEGV deletes the build's files, and two at once kill the process.
 */
final class Signals {
  private static final String POCL_SWITCH = "POCL_SIGFPE_HANDLER";
  private static final boolean DEFENDED =
      "Linux".equals(System.getProperty("os.name")) && loadLibrary();

  private Signals() {}

  /** Runs the calls that load the drivers. */
  static <T> T loadingDrivers(Supplier<T> calls) {
    return Exit.building(() -> load(calls));
  }

  private static synchronized <T> T load(Supplier<T> calls) {
    if (DEFENDED) {
      // Kiln's kernels test their divisors, and hand-written ones get a narrower handler.
      SignalLibrary.setDefault(POCL_SWITCH, "0");
      // With this on, PoCL 7.0 and 7.1 repeat a load after a barrier, when its memory has changed.
      SignalLibrary.setDefault("POCL_PREGION_VALUE_REMAT", "0");
    }
    try {
      return guarded(DEFENDED ? () -> GroupStack.enlarging(calls) : calls);
    } finally {
      if (DEFENDED) {
        loadedLibraries(".*/libLLVM.*").forEach(Signals::disarm);
      }
      checkDivision();
    }
  }

  /** Runs calls to a driver, one thread at a time, and puts back the handlers that they replace. */
  static synchronized <T> T guarded(Supplier<T> calls) {
    if (!DEFENDED) {
      return calls.get();
    }
    SignalLibrary.save();
    try {
      return calls.get();
    } finally {
      SignalLibrary.restore();
    }
  }

  /**
   * LLVM installs its handlers only while it believes that it has none. Making it do so now leaves
   * them in place for one call, and not for the length of a build.
   */
  private static void disarm(String library) {
    if (!SignalLibrary.disarm((library + '\0').getBytes(StandardCharsets.ISO_8859_1))) {
      Settings.LOG.log(Level.DEBUG, "Cannot settle the signal handlers of " + library);
    }
  }

  /** PoCL 7's usual way to run a group is wrong round barriers under conditions. */
  static void chooseGroupMethod(String poclVersion) {
    if (DEFENDED && poclVersion.startsWith("7.")) {
      SignalLibrary.setDefault("POCL_WORK_GROUP_METHOD", "cbs");
    }
  }

  /** Lets hand-written kernels on PoCL's CPU devices divide by zero, as OpenCL allows. */
  static synchronized void allowBadDivisions() {
    if (DEFENDED && "amd64".equals(System.getProperty("os.arch"))) {
      SignalLibrary.reclaimDivision();
    }
  }

  /** Asks for a call of {@link Exit#atDeath}, and says whether that will come. */
  static boolean callAtDeath() {
    return DEFENDED && SignalLibrary.callAtDeath();
  }

  /** The paths of the loaded libraries that match a pattern. Only Linux tells them. */
  static List<String> loadedLibraries(String pattern) {
    try {
      return Files.readAllLines(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1).stream()
          .filter(line -> line.contains("/") && line.matches(pattern))
          .map(line -> line.substring(line.indexOf('/')))
          .distinct()
          .toList();
    } catch (IOException e) {
      Settings.LOG.log(Level.DEBUG, "Cannot list the loaded libraries", e);
      return List.of();
    }
  }

  /** PoCL has taken SIGFPE if another library loaded it first. */
  private static void checkDivision() {
    if (DEFENDED && isDivisionBroken()) {
      SignalLibrary.reclaimDivision();
    }
    if (isDivisionBroken()) {
      Settings.LOG.log(
          Level.ERROR,
          "An OpenCL driver has broken integer division in this JVM: 7 / 0 throws nothing. Start"
              + " Java with "
              + POCL_SWITCH
              + "=0 in its environment.");
    }
  }

  private static boolean isDivisionBroken() {
    try {
      divide(7, 0);
      return true;
    } catch (ArithmeticException expected) {
      return false;
    }
  }

  private static int divide(int dividend, int divisor) {
    return dividend / divisor;
  }

  private static boolean loadLibrary() {
    try {
      SignalLibrary.load();
      return true;
    } catch (IOException | LinkageError | IllegalCallerException e) {
      Settings.LOG.log(
          Level.WARNING,
          ("Kiln cannot defend the JVM's signal handlers (%s), so PoCL or another driver for CPUs"
                  + " can crash this process. Start Java with %s=0 and LD_PRELOAD=%s in its"
                  + " environment.")
              .formatted(
                  e, POCL_SWITCH, Path.of(System.getProperty("java.home"), "lib", "libjsig.so")));
      return false;
    }
  }
}
