package dev.kiln.tests.differential;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What plain Java made of a call.
 *
 * @param call its values afterwards
 * @param result that of a reduction
 * @param faults the class of each work-item's first fault; a launch may throw any of them
 * @param messages the same faults as {@link #text} gives them; empty if they are not compared
 */
public record Outcome(
    Call call, @Nullable Object result, Set<Class<?>> faults, Set<String> messages) {
  /**
   * An exception and its causes, without the place that Kiln adds or the original that JTP keeps.
   */
  static String text(Throwable thrown) {
    String own =
        thrown
            .toString()
            .replaceFirst(
                "( \\(in|: In) kernel \\S+ at \\S+, work-item [^a-z]*(; objects appear .*)?$", "");
    String cause = thrown.getCause() == null ? own : text(thrown.getCause());
    return cause.equals(own) ? own : own + " from " + cause;
  }

  /** Whether a launch may throw this. */
  boolean allows(Throwable thrown) {
    return faults.contains(thrown.getClass())
        && (messages.isEmpty() || messages.contains(text(thrown)));
  }

  /** Whether any work-item faulted. */
  public boolean faulted() {
    return !faults.isEmpty();
  }
}
