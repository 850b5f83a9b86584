package dev.kiln.runtime.opencl;

import com.sun.jna.Function;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;

/**
 * Keeps PoCL from replacing the JVM's handler of SIGFPE. PoCL's skips the faulting instruction, so
 * that {@code 7 / 0} gives 7 anywhere in the process. Only an environment variable stops it, and
 * Kiln's kernels test their divisors, so they need no handler.
 */
final class DivisionGuard {
  private static final String VARIABLE = "POCL_SIGFPE_HANDLER";

  private DivisionGuard() {}

  static void beforeLoadingDrivers() {
    // PoCL has the handler on this platform alone.
    boolean exposed =
        "Linux".equals(System.getProperty("os.name"))
            && "amd64".equals(System.getProperty("os.arch"));
    if (exposed && System.getenv(VARIABLE) == null) {
      try {
        Function.getFunction("c", "setenv").invokeInt(new Object[] {VARIABLE, "0", 0});
      } catch (LinkageError e) {
        Settings.LOG.log(Level.DEBUG, "Cannot set " + VARIABLE, e);
      }
    }
  }

  static void afterLoadingDrivers() {
    try {
      int quotient = divide(7, 0);
      Settings.LOG.log(
          Level.ERROR,
          ("An OpenCL driver has broken integer division in this JVM: 7 / 0 gives %s and throws"
                  + " nothing. Start Java with %s=0 in its environment.")
              .formatted(quotient, VARIABLE));
    } catch (ArithmeticException expected) {
      // The JVM still has its own handler.
    }
  }

  private static int divide(int dividend, int divisor) {
    return dividend / divisor;
  }
}
