package dev.kiln.examples.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** What all readers ask of a file. */
public final class Inputs {
  private Inputs() {}

  /** Returns the path if it is a regular file, which can be read more than once. */
  public static Path requireFile(Path file) throws IOException {
    if (!Files.exists(file)) {
      throw new NoSuchFileException(file.toString());
    }
    if (!Files.isRegularFile(file)) {
      throw new IOException(
          file
              + " is "
              + (Files.isDirectory(file) ? "a folder" : "a pipe or a device")
              + ", not a file.");
    }
    return file;
  }
}
