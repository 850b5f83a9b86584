package dev.kiln.processor;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.processor.front.Javac;
import dev.kiln.processor.lower.CallableCode;
import dev.kiln.processor.model.Mistake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;

/** Prints errors and notes through javac, each once. */
final class Reporter {
  private final ProcessingEnvironment environment;
  private final Javac javac;
  private final Set<List<Object>> printed = new HashSet<>();

  private final List<Position> leftToJavac = new ArrayList<>();

  /** A step of the compiler. */
  interface Step {
    void run() throws IOException;
  }

  Reporter(ProcessingEnvironment environment, Javac javac) {
    this.environment = environment;
    this.javac = javac;
  }

  boolean hasErrors() {
    return !printed.isEmpty();
  }

  /** Of the errors in compiled code, each call in the source gets only the first. */
  void report(Finding finding) {
    Position at = finding.trail().get(0);
    Position shown = finding.trail().stream().filter(javac::isInSource).findFirst().orElse(at);
    boolean compiled = !shown.equals(at) && !at.isKilns();
    if (printed.add(
        compiled
            ? List.of(shown)
            : List.of(finding.problem(), finding.details(), at.owner(), at.line()))) {
      String advice =
          !compiled || at.owner().startsWith("java.")
              ? ""
              : "\n  If you cannot change "
                  + at.file()
                  + ", call another method, or compute the value on the host and pass it in.";
      javac.print(Diagnostic.Kind.ERROR, finding.message() + advice, finding.trail());
    }
  }

  void report(Mistake mistake) {
    if (printed.add(List.of(mistake))) {
      environment
          .getMessager()
          .printMessage(
              Diagnostic.Kind.ERROR,
              mistake.problem().message(mistake.details()),
              mistake.element());
    }
  }

  /** Notes a kernel that is dropped without a word, because javac seems to reject it. */
  void leftToJavac(Position kernel) {
    leftToJavac.add(kernel);
  }

  /** A kernel that was left to javac would otherwise be missing from a build that succeeds. */
  void javacHasNoErrors() {
    if (!hasErrors()) {
      leftToJavac.forEach(
          kernel ->
              report(
                  new Finding(
                      Problem.CRASH,
                      List.of("it takes valid code for a mistake"),
                      List.of(kernel))));
    }
  }

  /** Lists the checks that remain in a kernel, if the user asked for that. */
  void explain(Plan plan) {
    Map<String, String> options = environment.getOptions();
    if (options.containsKey(KilnProcessor.CHECKS)
        && !"false".equals(options.get(KilnProcessor.CHECKS))) {
      for (Plan.Remaining check : plan.remaining()) {
        javac.print(
            Diagnostic.Kind.NOTE,
            plan.kernel().name()
                + " keeps a check at "
                + check.at().fileAndLine()
                + ": "
                + check.reason()
                + ".",
            List.of(check.at(), plan.kernel().at()));
      }
    }
  }

  /** Runs a step, and reports its failure on the user's code instead of crashing javac. */
  void guard(Element element, Step step) {
    guard(step, cause -> report(new Mistake(element, problem(cause), details(cause))));
  }

  void guard(Position at, Step step) {
    guard(step, cause -> failed(at, cause));
  }

  private static void guard(Step step, Consumer<Throwable> failure) {
    try {
      step.run();
    } catch (CallableCode.NotYet later) {
      throw later;
    } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
      failure.accept(e instanceof CompletionException ? Objects.requireNonNull(e.getCause()) : e);
    }
  }

  void failed(Position at, Throwable cause) {
    report(new Finding(problem(cause), details(cause), List.of(at)));
  }

  private static Problem problem(Throwable cause) {
    return cause instanceof IOException
        ? Problem.ENVIRONMENT
        : cause instanceof StackOverflowError || cause instanceof OutOfMemoryError
            ? Problem.TOO_LARGE
            : Problem.CRASH;
  }

  private static List<String> details(Throwable cause) {
    return List.of(
        switch (problem(cause)) {
          case ENVIRONMENT -> "Kiln cannot write its resources: " + cause.getMessage();
          case TOO_LARGE ->
              cause instanceof OutOfMemoryError
                  ? "This code needs more than javac's heap of "
                      + (Runtime.getRuntime().maxMemory() >> 20)
                      + " MiB"
                  : "This code is nested too deeply";
          default -> cause + " at " + Arrays.stream(cause.getStackTrace()).limit(4).toList();
        });
  }
}
