package dev.kiln.examples;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Mismatch;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.harness.Unsupported;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Runs examples one after another, and turns what happens into an exit status. */
final class Runner {
  /** A result was wrong. */
  static final int WRONG = 1;

  /** An option, a file or the device was not fit to run. */
  static final int REFUSED = 2;

  private final Settings settings;
  private final PrintWriter out;
  private final PrintWriter err;

  Runner(Settings settings, PrintWriter out, PrintWriter err) {
    this.settings = settings;
    this.out = out;
    this.err = err;
  }

  /** Goes on after a failure. Among several, one that the device cannot run is only skipped. */
  int run(List<Example> examples) {
    boolean alone = examples.size() == 1;
    List<Device> devices = settings.devices();
    var wrong = new ArrayList<String>();
    var refused = new ArrayList<String>();
    var skipped = new ArrayList<String>();
    for (Example example : examples) {
      About about = Catalog.about(example);
      int size = settings.size(about, alone);
      var run = new Run(devices, size, settings.timing(), settings.folder(), out);
      out.printf("%s: %s%n", about.name(), about.summary());
      run.say("Device: " + run.device().name());
      try {
        example.run(run);
        if (run.check().passed() == 0) {
          throw new IllegalStateException(about.name() + " checked nothing");
        }
      } catch (Mismatch e) {
        err.println("  WRONG RESULT: " + e.getMessage());
        wrong.add(about.name());
      } catch (Unsupported e) {
        run.say("Skipped. " + e.getMessage());
        (alone ? refused : skipped).add(about.name());
      } catch (IOException
          | UncheckedIOException
          | KilnException
          | CompletionException
          | IllegalArgumentException
          | OutOfMemoryError e) {
        err.println("  " + explain(e));
        refused.add(about.name());
      }
      err.flush();
      out.println();
    }
    if (!alone) {
      int passed = examples.size() - wrong.size() - refused.size() - skipped.size();
      out.println(
          passed
              + " passed"
              + names("skipped", skipped)
              + names("failed to run", refused)
              + names("WRONG", wrong));
    }
    return !wrong.isEmpty() ? WRONG : !refused.isEmpty() ? REFUSED : 0;
  }

  private static String names(String outcome, List<String> names) {
    return names.isEmpty() ? "" : "; " + outcome + ": " + String.join(", ", names);
  }

  private static String explain(Throwable problem) {
    String message = String.valueOf(problem.getMessage());
    Throwable cause = problem.getCause();
    if (cause != null
        && (problem instanceof CompletionException || problem instanceof UncheckedIOException)) {
      return explain(cause);
    } else if (problem instanceof NoSuchFileException) {
      return "There is no file " + message + ".";
    } else if (problem instanceof AccessDeniedException) {
      return "Permission is denied for " + message + ".";
    } else if (problem instanceof OutOfMemoryError) {
      return "Java is out of memory. Choose a smaller --size, or put -Xmx in JDK_JAVA_OPTIONS.";
    }
    return message;
  }
}
