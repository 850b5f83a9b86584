package dev.kiln.compiler.diagnostic;

import java.util.List;

/**
 * An error in a kernel.
 *
 * @param trail where it is, then the calls that lead there, ending in the kernel
 */
public record Finding(Problem problem, List<String> details, List<Position> trail) {

  public String message() {
    // A lambda is often called on the line that it is written on.
    List<String> calls =
        trail.stream().map(at -> at.method() + "() at " + at.fileAndLine()).distinct().toList();
    return problem.message(details)
        + (calls.size() > 1 ? "\n  in " + String.join("\n  called from ", calls) : "");
  }
}
