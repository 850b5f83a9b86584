package dev.kiln.spark.examples;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;

/** What the test's tasks do on an executor. */
final class Probes {
  private static final Logger LOG = Logger.getLogger("dev.kiln");
  private static final List<String> LOGGED = new CopyOnWriteArrayList<>();

  static {
    LOG.setLevel(Level.FINE);
    LOG.setFilter(record -> !LOGGED.add(record.getMessage()));
  }

  private Probes() {}

  /** What Kiln has logged in this process since the first call. */
  static List<String> logged() {
    return List.copyOf(LOGGED);
  }

  /** The first executor to call this leaves its id in the file, and waits for its death. */
  static void awaitDeathIfFirst(Path file) throws IOException, InterruptedException {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException notFirst) {
      return;
    }
    Files.writeString(file, ProcessHandle.current().pid() + "\n");
    Thread.sleep(Long.MAX_VALUE);
  }
}
