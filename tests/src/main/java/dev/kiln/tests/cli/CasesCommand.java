package dev.kiln.tests.cli;

import dev.kiln.Device;
import dev.kiln.tests.differential.CaseFile;
import dev.kiln.tests.differential.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The command {@code cases}. */
final class CasesCommand {
  static final Set<String> OPTIONS = Set.of("--device", "--threads", "--verbose");

  /** A file, and the name of one of its kernels or nothing for all. */
  private record Choice(CaseFile file, String kernel) {}

  private final List<Device> devices;
  private final boolean verbose;
  private final AtomicInteger passed = new AtomicInteger();
  private final AtomicInteger failed = new AtomicInteger();

  private CasesCommand(Options options) {
    devices = options.devices();
    verbose = options.has("--verbose");
  }

  static boolean run(Options options) {
    var command = new CasesCommand(options);
    // A fork-join pool adds threads while one waits, and Oclgrind aborts on a second.
    var pool = Executors.newFixedThreadPool(options.positive("--threads", 1));
    choose(options.operands()).stream()
        .map(choice -> CompletableFuture.runAsync(() -> command.check(choice), pool))
        .toList()
        .forEach(CompletableFuture::join);
    pool.shutdown();
    System.out.println(
        command.passed
            + " passed, "
            + command.failed
            + " failed on "
            + command.devices.stream().map(Device::name).toList());
    return command.failed.get() == 0 && command.passed.get() > 0;
  }

  private static List<Choice> choose(List<String> operands) {
    List<CaseFile> bundled = CaseFile.bundled();
    if (operands.isEmpty()) {
      return bundled.stream().map(file -> new Choice(file, "")).toList();
    }
    var choices = new ArrayList<Choice>();
    for (String operand : operands) {
      if (Files.exists(Path.of(operand))) {
        CaseFile.at(Path.of(operand)).forEach(file -> choices.add(new Choice(file, "")));
        continue;
      }
      String[] names = operand.split("\\.", 2);
      CaseFile file =
          bundled.stream()
              .filter(each -> each.name().equals(names[0]))
              .findAny()
              .orElseThrow(() -> new IllegalArgumentException("No case or file " + operand));
      choices.add(new Choice(file, names.length > 1 ? names[1] : ""));
    }
    return choices;
  }

  private void check(Choice choice) {
    var cleanUp = new ArrayList<Runnable>();
    try {
      for (Subject kernel : choice.file().compile(cleanUp::add)) {
        if (choice.kernel().isEmpty() || choice.kernel().equals(kernel.name())) {
          devices.forEach(device -> check(choice.file(), kernel, device));
        }
      }
    } catch (RuntimeException | LinkageError e) {
      report(choice.file().name(), Optional.of(e.toString()));
    } finally {
      cleanUp.forEach(Runnable::run);
    }
  }

  private void check(CaseFile file, Subject kernel, Device device) {
    String name = file.name() + "." + kernel.name() + " on " + device.type();
    if (verbose) {
      System.out.println(name);
    }
    report(name, CaseFile.check(kernel, device));
  }

  private void report(String name, Optional<String> difference) {
    (difference.isEmpty() ? passed : failed).incrementAndGet();
    difference.ifPresent(text -> System.out.println("FAIL " + name + ": " + text));
  }
}
