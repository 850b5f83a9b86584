package dev.kiln.tests.soak;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.ReflectionException;

/** This process's memory outside the Java heap, in bytes. */
final class NativeMemory {
  /** What a measure gives where the JVM or the system cannot tell. */
  static final long UNKNOWN = -1;

  private NativeMemory() {}

  /**
   * The resident size less the heap, once the C allocator has given back what it can. It is right
   * only if all of the heap is resident, and only Linux tells.
   */
  static long resident() {
    Path status = Path.of("/proc/self/status");
    if (!Files.exists(status)) {
      return UNKNOWN;
    }
    command("systemTrimNativeHeap");
    try {
      long resident = last(Files.readString(status), "VmRSS:\\s*(\\d+)") << 10;
      return Math.max(0, resident - Runtime.getRuntime().totalMemory());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * What drivers and JNI libraries hold from malloc: all that is in use, less the JVM's share. The
   * JIT and gaps between blocks do not blur it, as they do the resident size. It needs glibc, a JDK
   * with {@code System.native_heap_info}, and native memory tracking.
   */
  static long foreign() {
    long jvm = last(command("vmNativeMemory", "scale=1"), "malloc: (\\d+)");
    String heap = command("systemNativeHeapInfo");
    // The totals follow the figures of each arena.
    long taken = last(heap, "<system type=\"current\" size=\"(\\d+)");
    if (jvm == UNKNOWN || taken == UNKNOWN) {
      return UNKNOWN;
    }
    return taken + total(heap, "mmap") - total(heap, "fast") - total(heap, "rest") - jvm;
  }

  private static long total(String heap, String type) {
    return last(heap, "<total type=\"" + type + "\" count=\"\\d+\" size=\"(\\d+)");
  }

  private static long last(String text, String pattern) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .reduce(UNKNOWN, (earlier, later) -> later);
  }

  /** What a command of jcmd prints, or nothing if this JVM lacks it. */
  private static String command(String name, String... options) {
    boolean bare = options.length == 0;
    try {
      return String.valueOf(
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  name,
                  bare ? new Object[0] : new Object[] {options},
                  bare ? new String[0] : new String[] {String[].class.getName()}));
    } catch (ReflectionException noSuchCommand) {
      return "";
    } catch (JMException e) {
      throw new IllegalStateException(name + " failed", e);
    }
  }
}
