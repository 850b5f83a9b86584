package dev.kiln.tests.campaign;

import dev.kiln.tests.generator.Program;

/** A program on which Kiln and Java disagree, or that Kiln could not compile. */
public record Failure(Program program, String what, String inputs) {
  @Override
  public String toString() {
    return "FAIL seed " + program.seed() + ": " + what + "\n" + inputs + "\n" + program.source();
  }
}
