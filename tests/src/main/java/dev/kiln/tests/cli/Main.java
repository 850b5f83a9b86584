package dev.kiln.tests.cli;

import dev.kiln.tests.generator.Program;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Compares kernels with plain Java. Exits with 1 on a difference, and with 2 on bad usage. */
public final class Main {
  private static final String USAGE =
      """
      usage: java -jar differential.jar COMMAND [--device opencl,jtp] [--threads N] [--verbose]
        cases [NAME | NAME.KERNEL | FILE | FOLDER]...   the bundled cases, or your own
        random [--seed 1] [--count 100]                 the programs of consecutive seeds
               [--seconds N] [--failures 20]            start no more programs after these
               [--processes N]                          share the seeds among several JVMs
               [--shape barriers]                       only the seeds of one shape
               [--shrink]                               cut each failing program down
               [--plant condition|aliasing|upload|operator]   spoil the compiler's output
        show [--seed 1]                                 print a program""";

  private Main() {}

  /** Runs a command. */
  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> words = List.of(args).subList(Math.min(1, args.length), args.length);
    try {
      boolean passed =
          switch (args.length == 0 ? "" : args[0]) {
            case "cases" -> CasesCommand.run(Options.parse(words, CasesCommand.OPTIONS));
            case "random" -> RandomCommand.run(Options.parse(words, RandomCommand.OPTIONS));
            case "show" -> {
              System.out.print(Program.of(Options.parse(words, Set.of("--seed")).seed()).source());
              yield true;
            }
            default -> throw new IllegalArgumentException("Give a command");
          };
      System.exit(passed ? 0 : 1);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n" + USAGE);
      System.exit(2);
    }
  }
}
