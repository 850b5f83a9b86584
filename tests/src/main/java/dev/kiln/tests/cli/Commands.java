package dev.kiln.tests.cli;

import dev.kiln.KilnException;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** Sets picocli up in the same way for every main class of this module. */
public final class Commands {
  /** Converts a count that must be at least 1. */
  public static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String word) {
      int value = Integer.parseInt(word);
      if (value < 1) {
        throw new TypeConversionException(word + " is not positive");
      }
      return value;
    }
  }

  private Commands() {}

  /** Runs a command, and gives its exit status. */
  public static int execute(Object command, String... args) {
    var line = new CommandLine(command);
    line.getCommandSpec()
        .addOption(
            OptionSpec.builder("--help")
                .usageHelp(true)
                .scopeType(ScopeType.INHERIT)
                .description("Shows this text.")
                .build());
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setExecutionExceptionHandler(Commands::refuse)
        .execute(args);
  }

  /** Such as a case or a device that does not exist, which only the command can tell. */
  private static int refuse(Exception e, CommandLine line, ParseResult parsed) throws Exception {
    if (!(e instanceof IllegalArgumentException || e instanceof KilnException)) {
      throw e;
    }
    line.getErr().println(e.getMessage());
    return CommandLine.ExitCode.USAGE;
  }
}
