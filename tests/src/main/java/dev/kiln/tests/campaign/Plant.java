package dev.kiln.tests.campaign;

import dev.kiln.tests.javac.Compiled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;

/** A fault put into the compiler's output on purpose, to show that a campaign finds it. */
public enum Plant {
  /** The output stays as it is. */
  NONE("", "", ""),
  /** A variant runs without the last of its launch conditions. */
  CONDITION(".kiln", "(?m)^( *when( \\d+)+) \\d+$", "$1"),
  /** A variant that assumes distinct arrays runs on any. */
  ALIASING(".kiln", "(?m)^ *distinct\\R", ""),
  /** An array that is overwritten under some condition is never uploaded. */
  UPLOAD(".kiln", "(?m)^( *overwrites \\d+) \\d+$", "$1 0"),
  /** One operator of the OpenCL C is another. */
  OPERATOR(".cl", " \\^ ", " | ");

  private final String ending;
  private final String pattern;
  private final String replacement;

  Plant(String ending, String pattern, String replacement) {
    this.ending = ending;
    this.pattern = pattern;
    this.replacement = replacement;
  }

  void into(Compiled compiled) {
    if (this == NONE) {
      return;
    }
    compiled.unseal();
    for (String file : compiled.files(ending)) {
      try {
        Files.writeString(
            compiled.folder().resolve(file), compiled.text(file).replaceAll(pattern, replacement));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
