package dev.kiln.tests.cli;

import dev.kiln.tests.generator.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands of {@code differential.jar}. */
@Command(
    name = "differential.jar",
    description = "Compares kernels with plain Java.",
    footer = "%nExit status: 0 if all is well, 1 for a difference, 2 for bad usage.",
    subcommands = {CasesCommand.class, RandomCommand.class})
public final class Main {
  private Main() {}

  /** Runs a command. */
  public static void main(String[] args) {
    // This turns on the verifier of the IR.
    Main.class.getClassLoader().setPackageAssertionStatus("dev.kiln.compiler", true);
    System.exit(Commands.execute(new Main(), args));
  }

  @Command(description = "Prints a random program.")
  void show(@Option(names = "--seed", defaultValue = "1", paramLabel = "N") long seed) {
    System.out.print(Program.of(seed).source());
  }
}
