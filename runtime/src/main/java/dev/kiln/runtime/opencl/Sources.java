package dev.kiln.runtime.opencl;

import dev.kiln.KilnException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Writes out the OpenCL C that a driver is given, if a property names a folder for it. */
final class Sources {
  private static final String PROPERTY = "kiln.sources";

  private Sources() {}

  static void write(String name, String source, String options) {
    String folder = System.getProperty(PROPERTY, "");
    if (folder.isEmpty()) {
      return;
    }
    // The options come last, so that the lines have the numbers that the driver gives them.
    String text = source + "\n// Built with: " + options.replaceAll("\\R", " ") + "\n";
    String file = "%.100s-%08x.cl".formatted(name.replaceAll("\\W", "_"), text.hashCode());
    try {
      Files.write(
          Files.createDirectories(Path.of(folder)).resolve(file),
          text.getBytes(StandardCharsets.UTF_8));
    } catch (IOException | InvalidPathException e) {
      throw new KilnException(PROPERTY + " is '" + folder + "', which cannot be written: " + e, e);
    }
  }
}
