package dev.kiln.processor.tree;

import java.util.Map;

/**
 * A method that a kernel may call.
 *
 * @param uses what must not have changed when the kernel runs, as {@code Kernel.uses} has it
 */
public record Linked(Method method, Map<String, String> uses) {
  /** Why a member that some class file names has no code. */
  public static final String MISSING =
      "the class path lacks it. Add its library to this project's dependencies, in the version that the caller needs";
}
