package dev.kiln.tests.campaign;

import dev.kiln.Device;
import dev.kiln.tests.differential.Build;
import dev.kiln.tests.differential.Subject;
import dev.kiln.tests.generator.Program;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs programs that share one run of javac. */
record Batch(List<Device> devices, Plant plant, Tally tally, Consumer<Failure> failures) {
  /** Tries each program, for as long as {@code starts} agrees. */
  void run(List<Program> programs, Predicate<Program> starts) {
    if (programs.isEmpty()) {
      return;
    }
    var sources = programs.stream().map(p -> Source.of(p.className(), p.source())).toList();
    try (var build = new Build(Javac.withKiln(), sources)) {
      if (!build.compiled().succeeded()) {
        run(withoutTheRefused(programs, build), starts);
        return;
      }
      plant.into(build.compiled());
      List<Subject> kernels = build.kernels();
      for (Program program : programs) {
        if (!starts.test(program)) {
          return;
        }
        Subject kernel =
            kernels.stream()
                .filter(k -> k.method().getDeclaringClass().getName().equals(program.className()))
                .findAny()
                .orElseThrow();
        finish(program, new Trial(program, kernel).run(devices, tally));
      }
    }
  }

  private List<Program> withoutTheRefused(List<Program> programs, Build build) {
    var rest = new ArrayList<Program>();
    for (Program program : programs) {
      String path = Source.of(program.className(), "").path();
      build.compiled().errors().stream()
          .filter(error -> error.getSource() != null && error.getSource().getName().equals(path))
          .findFirst()
          .map(
              error ->
                  new Failure(
                      program,
                      "refused: " + error.getMessage(Locale.ROOT),
                      "line " + error.getLineNumber()))
          .ifPresentOrElse(
              failure -> finish(program, Optional.of(failure)), () -> rest.add(program));
    }
    if (rest.size() == programs.size()) {
      throw new IllegalStateException(
          "javac failed outside the programs:\n" + build.compiled().log());
    }
    return rest;
  }

  private void finish(Program program, Optional<Failure> failure) {
    tally.add(Tally.PROGRAMS);
    tally.add("programs of shape " + program.shape());
    if (failure.isPresent()) {
      tally.add(Tally.FAILED);
      failures.accept(failure.get());
    }
  }
}
