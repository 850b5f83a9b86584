package dev.kiln.examples;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** The {@code demo} command. Each example is a subcommand, with any options that it declares. */
public final class Main {
  private final Catalog catalog;
  private final PrintWriter out;
  private final PrintWriter err;
  private final Settings settings = new Settings();

  Main(Catalog catalog, PrintWriter out, PrintWriter err) {
    this.catalog = catalog;
    this.out = out;
    this.err = err;
  }

  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    Charset charset = Charset.defaultCharset();
    var out = new PrintWriter(System.out, true, charset);
    var err = new PrintWriter(System.err, true, charset);
    System.exit(new Main(Catalog.standard(), out, err).execute(args));
  }

  /** Returns the exit status. */
  int execute(String... args) {
    CommandSpec demo = CommandSpec.forAnnotatedObject(settings).name("demo");
    demo.usageMessage()
        .description(
            "Runs Kiln's examples, and checks each against plain Java. With no command, it lists"
                + " the devices and runs the first two lessons.")
        .footer("%nExit status: 0 if all is well, 1 for a wrong result, 2 if it could not run.");
    add(demo, "list", CommandSpec.create(), "Lists the examples and their sizes.");
    add(demo, "devices", CommandSpec.create(), "Lists the devices.");
    add(demo, "all", CommandSpec.create(), "Runs every example.");
    add(demo, "lessons", CommandSpec.create(), "Runs every lesson.");
    for (Example example : catalog.all()) {
      About about = Catalog.about(example);
      CommandSpec command = CommandSpec.forAnnotatedObjectLenient(example);
      add(demo, about.name(), command, about.summary(), "Size: " + sizes(about) + ".");
    }
    // A prompt or a word to search for may be the name of another command.
    demo.subcommandsRepeatable(
        Stream.of(args)
            .map(demo.subcommands()::get)
            .filter(Objects::nonNull)
            .limit(1)
            .allMatch(first -> first.getCommandSpec().positionalParameters().isEmpty()));
    return new CommandLine(demo)
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setExecutionStrategy(this::execute)
        .execute(args);
  }

  private int execute(ParseResult parsed) {
    if (CommandLine.printHelpIfRequested(parsed)) {
      return 0;
    }
    var runner = new Runner(settings, out, err);
    try {
      if (!parsed.hasSubcommand()) {
        listDevices();
        out.println();
        int status = runner.run(catalog.lessons().subList(0, 2));
        out.println("For more, try ./demo list");
        return status;
      }
      var chosen = new ArrayList<Example>();
      for (ParseResult each : parsed.subcommands()) {
        switch (each.commandSpec().name()) {
          case "list" -> listExamples();
          case "devices" -> listDevices();
          case "all" -> chosen.addAll(catalog.all());
          case "lessons" -> chosen.addAll(catalog.lessons());
          default -> chosen.add((Example) each.commandSpec().userObject());
        }
      }
      return chosen.isEmpty() ? 0 : runner.run(chosen);
    } catch (KilnException | IllegalArgumentException e) {
      err.println(e.getMessage());
      return Runner.REFUSED;
    }
  }

  private static void add(CommandSpec demo, String name, CommandSpec command, String... text) {
    command.usageMessage().description(text);
    demo.addSubcommand(name, command.name(name));
  }

  private void listDevices() {
    List<Device> chosen = settings.devices();
    out.println("Devices (* runs the examples):");
    for (Device each : Device.all()) {
      String mark = chosen.contains(each) ? "*" : " ";
      out.printf(
          "  %s %s: %s, %s compute units%n", mark, each.type(), each.name(), each.computeUnits());
    }
  }

  private void listExamples() {
    list("Lessons", catalog.lessons());
    list("Applications", catalog.applications());
    out.println("Run one with ./demo NAME, or see its options with ./demo NAME --help.");
  }

  private void list(String heading, List<Example> examples) {
    out.println(heading + ":");
    for (Example example : examples) {
      About about = Catalog.about(example);
      out.printf(
          "  %-16s%s (%s %s)%n", about.name(), about.summary(), about.normal(), about.unit());
    }
    out.println();
  }

  private static String sizes(About about) {
    return about.normal() + " " + about.unit() + "; small is " + about.small();
  }
}
