package dev.kiln.runtime.order;

import dev.kiln.runtime.layout.PrivateAccess;
import java.util.List;
import java.util.function.Consumer;

/** Steps of which one's failure must not cost the others their results. */
public final class Attempts {
  private Attempts() {}

  public static void all(Runnable... steps) {
    forEach(List.of(steps), Runnable::run);
  }

  /** Acts on every item. Then it throws the first failure, with the later ones as suppressed. */
  public static <T> void forEach(Iterable<T> items, Consumer<T> action) {
    Throwable first = null;
    for (T item : items) {
      try {
        action.accept(item);
      } catch (Throwable thrown) {
        if (first == null) {
          first = thrown;
        } else if (!first.equals(thrown)) {
          first.addSuppressed(thrown);
        }
      }
    }
    if (first != null) {
      throw PrivateAccess.rethrow(first);
    }
  }
}
