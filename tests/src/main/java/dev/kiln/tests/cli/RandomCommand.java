package dev.kiln.tests.cli;

import dev.kiln.Device;
import dev.kiln.tests.campaign.Campaign;
import dev.kiln.tests.campaign.Failure;
import dev.kiln.tests.campaign.Plant;
import dev.kiln.tests.campaign.Shrinker;
import dev.kiln.tests.campaign.Tally;
import dev.kiln.tests.cli.Commands.Positive;
import dev.kiln.tests.generator.Program.Shape;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The command {@code random}. */
@Command(name = "random", description = "Runs the random programs of consecutive seeds.")
final class RandomCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin Options options = new Options();

  @Option(names = "--seed", paramLabel = "N", description = "The first seed (${DEFAULT-VALUE}).")
  long seed = 1;

  @Option(
      names = "--count",
      converter = Positive.class,
      paramLabel = "N",
      description = "How many seeds (${DEFAULT-VALUE}).")
  int count = 100;

  @Option(
      names = "--seconds",
      converter = Positive.class,
      paramLabel = "N",
      description = "Starts no program after this time.")
  int seconds = Integer.MAX_VALUE;

  @Option(
      names = "--failures",
      converter = Positive.class,
      paramLabel = "N",
      description = "Starts no program after this many failures (${DEFAULT-VALUE}).")
  int mostFailures = 20;

  @Option(
      names = "--processes",
      converter = Positive.class,
      paramLabel = "N",
      description = "Shares the seeds among several JVMs.")
  int processes;

  @Option(
      names = "--shape",
      paramLabel = "SHAPE",
      description = "Only the seeds of one of ${COMPLETION-CANDIDATES}.")
  @Nullable Shape shape;

  @Option(names = "--shrink", description = "Cuts each failing program down.")
  boolean shrink;

  @Option(
      names = "--plant",
      paramLabel = "FAULT",
      description = "Spoils the compiler's output: ${COMPLETION-CANDIDATES}.")
  Plant plant = Plant.NONE;

  @Override
  public Integer call() throws IOException, InterruptedException {
    long began = System.nanoTime();
    boolean passed = processes > 0 ? inProcesses() : here();
    System.out.println("Took " + Duration.ofNanos(System.nanoTime() - began).toSeconds() + " s");
    return passed ? 0 : 1;
  }

  private boolean here() throws InterruptedException {
    var plan =
        new Campaign.Plan(
            seed,
            count,
            shape == null ? Set.of(Shape.values()) : Set.of(shape),
            options.devices(),
            Objects.requireNonNullElse(options.threads, Runtime.getRuntime().availableProcessors()),
            Duration.ofSeconds(seconds),
            mostFailures,
            plant);
    System.out.println(
        "From seed " + plan.seed() + " on " + plan.devices().stream().map(Device::name).toList());
    var failures = new ConcurrentLinkedQueue<Failure>();
    Tally tally =
        Campaign.run(
            plan,
            program -> {
              if (options.verbose) {
                System.out.println("seed " + program.seed());
              }
            },
            failure -> {
              failures.add(failure);
              System.out.println(failure);
            });
    System.out.println(tally);
    if (shrink) {
      for (Failure failure : failures) {
        System.out.println("Shrunk:\n" + Shrinker.shrink(failure, plan.devices(), plan.plant()));
      }
    }
    return failures.isEmpty() && tally.get(Tally.PROGRAMS) > 0;
  }

  /** Drivers build one program at a time in a process, and a crash then costs only its share. */
  private boolean inProcesses() throws IOException, InterruptedException {
    long shares = Math.min(count, processes);
    var logs = new LinkedHashMap<Path, Process>();
    for (long p = 0; p < shares; p++) {
      long from = count * p / shares;
      Path log = Files.createTempFile("kiln-random", ".log");
      var command = share(seed + from, count * (p + 1) / shares - from);
      logs.put(
          log,
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start());
    }
    var tally = new Tally();
    boolean passed = true;
    for (var entry : logs.entrySet()) {
      int status = entry.getValue().waitFor();
      for (String line : Files.readAllLines(entry.getKey())) {
        if (!tally.addLine(line)) {
          System.out.println(line);
        }
      }
      Files.delete(entry.getKey());
      if (status != 0) {
        System.out.println("FAIL: that process exited with " + status);
        passed = false;
      }
    }
    System.out.println(tally);
    return passed;
  }

  private List<String> share(long first, long length) {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "random"));
    command.add("--seed=" + first);
    command.add("--count=" + length);
    command.add("--threads=" + Objects.requireNonNullElse(options.threads, 1));
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptionsSet()) {
      String name = option.longestName();
      if (!Set.of("--seed", "--count", "--threads", "--processes").contains(name)) {
        option.stringValues().forEach(value -> command.add(name + "=" + value));
      }
    }
    return command;
  }
}
