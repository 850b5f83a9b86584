package dev.kiln.tests.cli;

import dev.kiln.Device;
import dev.kiln.tests.campaign.Campaign;
import dev.kiln.tests.campaign.Failure;
import dev.kiln.tests.campaign.Plant;
import dev.kiln.tests.campaign.Shrinker;
import dev.kiln.tests.campaign.Tally;
import dev.kiln.tests.generator.Program.Shape;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The command {@code random}. */
final class RandomCommand {
  static final Set<String> OPTIONS =
      Set.of(
          "--device",
          "--threads",
          "--verbose",
          "--seed",
          "--count",
          "--seconds",
          "--failures",
          "--processes",
          "--shape",
          "--shrink",
          "--plant");

  private RandomCommand() {}

  static boolean run(Options options) throws IOException, InterruptedException {
    if (!options.operands().isEmpty()) {
      throw new IllegalArgumentException("Unexpected " + options.operands());
    }
    long began = System.nanoTime();
    boolean passed = options.has("--processes") ? inProcesses(options) : here(options);
    System.out.println("Took " + Duration.ofNanos(System.nanoTime() - began).toSeconds() + " s");
    return passed;
  }

  private static boolean here(Options options) throws InterruptedException {
    var plan =
        new Campaign.Plan(
            options.seed(),
            options.positive("--count", 100),
            options.has("--shape")
                ? Set.of(Shape.valueOf(options.text("--shape", "").toUpperCase(Locale.ROOT)))
                : Set.of(Shape.values()),
            options.devices(),
            options.positive("--threads", Runtime.getRuntime().availableProcessors()),
            Duration.ofSeconds(options.positive("--seconds", Integer.MAX_VALUE)),
            options.positive("--failures", 20),
            Plant.valueOf(options.text("--plant", "none").toUpperCase(Locale.ROOT)));
    System.out.println(
        "From seed " + plan.seed() + " on " + plan.devices().stream().map(Device::name).toList());
    var failures = new ConcurrentLinkedQueue<Failure>();
    Tally tally =
        Campaign.run(
            plan,
            program -> {
              if (options.has("--verbose")) {
                System.out.println("seed " + program.seed());
              }
            },
            failure -> {
              failures.add(failure);
              System.out.println(failure);
            });
    System.out.println(tally);
    if (options.has("--shrink")) {
      for (Failure failure : failures) {
        System.out.println("Shrunk:\n" + Shrinker.shrink(failure, plan.devices(), plan.plant()));
      }
    }
    return failures.isEmpty() && tally.get(Tally.PROGRAMS) > 0;
  }

  /** Drivers build one program at a time in a process, and a crash then costs only its share. */
  private static boolean inProcesses(Options options) throws IOException, InterruptedException {
    long count = options.positive("--count", 100);
    long processes = Math.min(count, options.positive("--processes", 1));
    var logs = new LinkedHashMap<Path, Process>();
    for (long p = 0; p < processes; p++) {
      long from = count * p / processes;
      Path log = Files.createTempFile("kiln-random", ".log");
      var command = share(options, options.seed() + from, count * (p + 1) / processes - from);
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

  private static List<String> share(Options options, long seed, long count) {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "random"));
    var values = new LinkedHashMap<>(options.values());
    values.remove("--processes");
    values.putIfAbsent("--threads", "1");
    values.put("--seed", String.valueOf(seed));
    values.put("--count", String.valueOf(count));
    values.forEach(
        (option, value) ->
            command.addAll(value.isEmpty() ? List.of(option) : List.of(option, value)));
    return command;
  }
}
