package dev.kiln.runtime.opencl;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private folder for the headers of one build. It is made only if it is needed. */
final class TemporaryFolder implements AutoCloseable {
  private @Nullable Path path;

  Path path() throws IOException {
    if (path == null) {
      path = Files.createTempDirectory("kiln").toAbsolutePath();
    }
    return path;
  }

  /** Makes a compiler's message name files as the user does. */
  String hiddenIn(String message) {
    return path == null ? message : message.replace(path + File.separator, "");
  }

  /** It deletes links, and never what they lead to. */
  @Override
  public void close() throws IOException {
    if (path != null) {
      try (Stream<Path> all = Files.walk(path)) {
        for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
