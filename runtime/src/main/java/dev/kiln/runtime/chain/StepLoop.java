package dev.kiln.runtime.chain;

import dev.kiln.spi.Span;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/**
 * Each chain gets a hidden copy of this class. Its steps are then a constant, so the JIT inlines
 * them however many chains a program has.
 */
final class StepLoop implements Steps {
  private static final MethodHandle STEPS = steps();

  private static MethodHandle steps() {
    try {
      return Objects.requireNonNull(
          MethodHandles.classData(MethodHandles.lookup(), "_", MethodHandle.class));
    } catch (IllegalAccessException e) {
      throw new LinkageError("A class can read its own data", e);
    }
  }

  @Override
  public int run(
      Object[] functions, Object out, int next, int from, int to, int y, int z, Span span) {
    int place = next;
    for (int x = from; x < to; x++) {
      try {
        place = (int) STEPS.invokeExact(x, y, z, functions, out, place);
      } catch (Throwable thrown) {
        throw span.fault(x, thrown);
      }
    }
    return place;
  }
}
