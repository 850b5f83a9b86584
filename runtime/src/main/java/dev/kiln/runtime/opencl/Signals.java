package dev.kiln.runtime.opencl;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import dev.kiln.runtime.backend.Settings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Defends the JVM's signal handlers, on which its null checks, divisions and safepoints rely, from
 * drivers on Linux. This is the only class that uses JNA.
 *
 * <p>PoCL's handler of SIGFPE skips the instruction, so that {@code 7 / 0} gives 7 anywhere in the
 * process. LLVM, inside PoCL and other drivers, installs one-shot handlers for crashes: the JVM's
 * next harmless SIGSEGV deletes the build's files, and two at once kill the process.
 */
final class Signals {
  private static final String POCL_SWITCH = "POCL_SIGFPE_HANDLER";
  private static final int SIGNALS = 32;

  /** More than any {@code struct sigaction}, whose contents are never looked at. */
  private static final int ACTION_BYTES = 256;

  /** Null if this is not Linux, or JNA cannot be loaded. */
  private static final @Nullable Signals NATIVE = load();

  private final Function sigaction = Function.getFunction("c", "sigaction");
  private final Function setenv = Function.getFunction("c", "setenv");
  private final Memory saved = new Memory((long) SIGNALS * ACTION_BYTES);

  private Signals() {}

  /** Runs the calls that load the drivers. */
  static synchronized <T> T loadingDrivers(Supplier<T> calls) {
    if (NATIVE != null) {
      // Kiln's kernels test their divisors, so they need no handler.
      NATIVE.setenv.invokeInt(new Object[] {POCL_SWITCH, "0", 0});
    }
    try {
      return guarded(calls);
    } finally {
      if (NATIVE != null) {
        loadedLlvms().forEach(NATIVE::disarm);
      }
      checkDivision();
    }
  }

  /** Runs calls to a driver, one thread at a time, and puts back the handlers that they replace. */
  static synchronized <T> T guarded(Supplier<T> calls) {
    if (NATIVE == null) {
      return calls.get();
    }
    NATIVE.save();
    try {
      return calls.get();
    } finally {
      NATIVE.restore();
    }
  }

  /**
   * LLVM installs its handlers only while it believes that it has none. Making it do so now leaves
   * them in place for one call, and not for the length of a build.
   */
  private void disarm(String library) {
    try {
      Function install =
          NativeLibrary.getInstance(library).getFunction("LLVMEnablePrettyStackTrace");
      save();
      install.invokeVoid(new Object[0]);
      restore();
    } catch (UnsatisfiedLinkError e) {
      Settings.LOG.log(Level.DEBUG, "Cannot settle the signal handlers of " + library, e);
    }
  }

  private void save() {
    for (int signal = 1; signal < SIGNALS; signal++) {
      sigaction.invokeInt(new Object[] {signal, null, saved.share((long) signal * ACTION_BYTES)});
    }
  }

  private void restore() {
    restore(11); // SIGSEGV comes first, because the JVM raises it all the time.
    for (int signal = 1; signal < SIGNALS; signal++) {
      restore(signal);
    }
  }

  private void restore(int signal) {
    sigaction.invokeInt(new Object[] {signal, saved.share((long) signal * ACTION_BYTES), null});
  }

  private static List<String> loadedLlvms() {
    try {
      return Files.readAllLines(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1).stream()
          .filter(line -> line.contains("/libLLVM"))
          .map(line -> line.substring(line.indexOf('/')))
          .distinct()
          .toList();
    } catch (IOException e) {
      Settings.LOG.log(Level.DEBUG, "Cannot list the loaded libraries", e);
      return List.of();
    }
  }

  /** It is too late to mend what a driver did when another library loaded it. */
  private static void checkDivision() {
    try {
      int quotient = divide(7, 0);
      Settings.LOG.log(
          Level.ERROR,
          ("An OpenCL driver has broken integer division in this JVM: 7 / 0 gives %s and throws"
                  + " nothing. Start Java with %s=0 in its environment.")
              .formatted(quotient, POCL_SWITCH));
    } catch (ArithmeticException expected) {
      // The JVM still has its own handler.
    }
  }

  private static int divide(int dividend, int divisor) {
    return dividend / divisor;
  }

  private static @Nullable Signals load() {
    try {
      return "Linux".equals(System.getProperty("os.name")) ? new Signals() : null;
    } catch (LinkageError e) {
      Settings.LOG.log(
          Level.WARNING,
          "Without JNA, Kiln cannot defend the JVM's signal handlers from PoCL: " + e);
      return null;
    }
  }
}
