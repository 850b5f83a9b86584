package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;
import java.io.File;
import java.lang.System.Logger.Level;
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
      }
    }
  }
}
