package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PoCL's CPU devices keep the private memory of a whole group on the stack of one thread, and the
 * process dies if that overflows. No query tells its size.
 */
final class GroupStack {
  /** What a thread gets on macOS, and less than a Java thread has. */
  private static final long SMALLEST = 512 << 10;

  /** What glibc gives a thread when the process has no limit. */
  private static final long WITHOUT_LIMIT = 2 << 20;

  private static final Pattern LIMIT = Pattern.compile("Max stack size +(\\d{1,18}|unlimited) ");

  private GroupStack() {}

  /** The bytes that the arrays of a group may take. A quarter is left for all else. */
  static long room(String platform, String device, boolean cpu) {
    if (!cpu || !platform.equals("Portable Computing Language")) {
      return Long.MAX_VALUE;
    }
    boolean onCallersThread = device.startsWith("basic") || device.startsWith("cpu-minimal");
    return (onCallersThread ? SMALLEST : ofNewThread(limits())) / 4 * 3;
  }

  /** The stack of a thread that native code starts, given the text of {@code /proc/self/limits}. */
  static long ofNewThread(String limits) {
    Matcher limit = LIMIT.matcher(limits);
    if (!limit.find()) {
      return SMALLEST;
    }
    return limit.group(1).equals("unlimited") ? WITHOUT_LIMIT : Long.parseLong(limit.group(1));
  }

  private static String limits() {
    try {
      return Files.readString(Path.of("/proc/self/limits"));
    } catch (IOException e) {
      Settings.LOG.log(Level.DEBUG, "The size of a thread's stack is not known", e);
      return "";
    }
  }
}
