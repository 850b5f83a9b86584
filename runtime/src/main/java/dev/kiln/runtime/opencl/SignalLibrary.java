package dev.kiln.runtime.opencl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The few system calls that Java 17 cannot make, from {@code src/main/c/signals.c}. */
final class SignalLibrary {
  /** The library has room here for this class's name, by which it finds the methods below. */
  private static final String PLACEHOLDER = "$owner";

  private SignalLibrary() {}

  /** Loads the library for Linux on this processor, from a private file that it then deletes. */
  @SuppressWarnings("restricted") // JDK 24 and later ask users for --enable-native-access.
  static void load() throws IOException {
    byte[] library = read("signals-linux-" + System.getProperty("os.arch") + ".so");
    int place = new String(library, ISO_8859_1).indexOf(PLACEHOLDER);
    if (place < 0) {
      throw new IOException("its library is damaged; do not filter it as text");
    }
    byte[] name = (SignalLibrary.class.getName().replace('.', '/') + '\0').getBytes(UTF_8);
    System.arraycopy(name, 0, library, place, name.length);
    Path file = Files.createTempFile("kiln-signals", ".so");
    try {
      System.load(Files.write(file, library).toAbsolutePath().toString());
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private static byte[] read(String resource) throws IOException {
    try (InputStream in = SignalLibrary.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw new FileNotFoundException("it has no " + resource);
      }
      return in.readAllBytes();
    }
  }

  /** Remembers the handlers of all standard signals. */
  static native void save();

  /** Puts back the handlers that were last saved. */
  static native void restore();

  /** Gives SIGFPE to the JVM, whoever has taken it, unless it arises in a kernel of PoCL's. */
  static native void reclaimDivision();

  /** Sets an environment variable, unless it is set. */
  static native void setDefault(String variable, String value);

  /**
   * Makes a loaded LLVM install its handlers, and at once puts back those that it replaced.
   *
   * @param file the library's path, with a zero at its end
   * @return false if the library is not loaded, or lacks the function for that
   */
  static native boolean disarm(byte[] file);

  /**
   * Sets the stack of the threads that native code starts from now on, unless the bytes are 0.
   *
   * @return the bytes that they get, or 0 if the C library cannot tell
   */
  static native long threadStack(long bytes);

  /** Makes the JVM call {@link #atDeath} after its shutdown hooks. False if it has no JVMTI. */
  static native boolean callAtDeath();

  @SuppressWarnings("UnusedMethod") // The library calls it.
  private static void atDeath() {
    Exit.atDeath();
  }
}
