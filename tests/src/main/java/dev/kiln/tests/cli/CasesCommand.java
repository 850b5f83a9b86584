package dev.kiln.tests.cli;

import dev.kiln.Device;
import dev.kiln.tests.differential.CaseFile;
import dev.kiln.tests.differential.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command {@code cases}. */
@Command(name = "cases", description = "Runs the bundled cases, or your own.")
final class CasesCommand implements Callable<Integer> {
  /** A file, and the name of one of its kernels or nothing for all. */
  private record Choice(CaseFile file, String kernel) {}

  @Mixin Options options = new Options();

  @Parameters(paramLabel = "CASE", description = "A NAME, a NAME.KERNEL, a file or a folder.")
  List<String> operands = new ArrayList<>();

  private final AtomicInteger passed = new AtomicInteger();
  private final AtomicInteger failed = new AtomicInteger();

  @Override
  public Integer call() {
    List<Device> devices = options.devices();
    // A fork-join pool adds threads while one waits, and Oclgrind aborts on a second.
    var pool = Executors.newFixedThreadPool(Objects.requireNonNullElse(options.threads, 1));
    choose().stream()
        .map(choice -> CompletableFuture.runAsync(() -> check(choice, devices), pool))
        .toList()
        .forEach(CompletableFuture::join);
    pool.shutdown();
    System.out.println(
        passed
            + " passed, "
            + failed
            + " failed on "
            + devices.stream().map(Device::name).toList());
    return failed.get() == 0 && passed.get() > 0 ? 0 : 1;
  }

  private List<Choice> choose() {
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

  private void check(Choice choice, List<Device> devices) {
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
    if (options.verbose) {
      System.out.println(name);
    }
    report(name, CaseFile.check(kernel, device));
  }

  private void report(String name, Optional<String> difference) {
    (difference.isEmpty() ? passed : failed).incrementAndGet();
    difference.ifPresent(text -> System.out.println("FAIL " + name + ": " + text));
  }
}
