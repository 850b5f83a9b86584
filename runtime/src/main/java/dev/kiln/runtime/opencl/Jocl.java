package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;
import java.io.File;
import java.lang.System.Logger.Level;
import java.util.regex.Pattern;
import org.jocl.CL;

/**
 * Loads JOCL's native library. Left alone, JOCL unpacks it under one fixed name in the temporary
 * folder and loads whatever it finds there: a half-written file crashes the JVM, and another user's
 * runs their code.
 */
final class Jocl {
  /** JOCL's switch for a random name. It is global, so it is set only for the load. */
  private static final String UNIQUE = "uniqueLibraryNames";

  private static final String UNIQUE_FILE = ".*/libJOCL_[^/]*(-\\p{XDigit}+){5}\\.so";

  static final boolean ON_WINDOWS = File.separatorChar == '\\';

  private Jocl() {}

  /**
   * Does nothing if JOCL is loaded.
   *
   * @throws LinkageError if there is no OpenCL library
   */
  static synchronized void load() {
    // For a random name JOCL adds a shutdown hook, and fails if it is too late for that.
    boolean switching = Exit.watch() && System.getProperty(UNIQUE) == null;
    if (switching) {
      System.setProperty(UNIQUE, "true");
    }
    try {
      CL.stringFor_errorCode(CL.CL_SUCCESS);
    } finally {
      if (switching) {
        System.clearProperty(UNIQUE);
        // JOCL would delete it at exit, which a process that is killed never reaches.
        for (String library : Signals.loadedLibraries(UNIQUE_FILE)) {
          if (!new File(library).delete()) {
            Settings.LOG.log(Level.DEBUG, "Cannot delete " + library);
          }
        }
        if (ON_WINDOWS) {
          deleteLeftovers(new File(System.getProperty("java.io.tmpdir")));
        }
      }
    }
  }

  /**
   * Windows lets nobody delete a loaded library, so each run deletes those of runs that are over. A
   * very new file may be one that another process is about to load.
   */
  static void deleteLeftovers(File folder) {
    Pattern unique = Pattern.compile("JOCL_.*(-\\p{XDigit}+){5}\\.dll");
    File[] files = folder.listFiles((unused, name) -> unique.matcher(name).matches());
    for (File file : files == null ? new File[0] : files) {
      if (file.lastModified() < System.currentTimeMillis() - 10_000 && !file.delete()) {
        Settings.LOG.log(Level.DEBUG, file + " is still in use");
      }
    }
  }
}
