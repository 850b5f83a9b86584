package dev.kiln.compiler.diagnostic;

import java.util.List;

/**
 * An error in a kernel.
 *
 * @param trail where it is, then the calls that lead there, ending in the kernel
 */
public record Finding(Problem problem, List<String> details, List<Position> trail) {

  public String message() {
    var text = new StringBuilder(problem.message(details));
    if (trail.size() > 1) {
      for (int i = 0; i < trail.size(); i++) {
        Position at = trail.get(i);
        text.append(i == 0 ? "\n  in " : "\n  called from ").append(at.method());
        text.append("() at ").append(at.fileAndLine());
      }
    }
    return text.toString();
  }
}
