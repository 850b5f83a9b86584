package dev.kiln.tests.differential;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What plain Java made of a call.
 *
 * @param call its values afterwards
 * @param result that of a reduction
 * @param faults the class of each work-item's first fault; a launch may throw any of them
 */
public record Outcome(Call call, @Nullable Object result, Set<Class<?>> faults) {
  /** Whether any work-item faulted. */
  public boolean faulted() {
    return !faults.isEmpty();
  }
}
