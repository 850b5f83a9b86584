package dev.kiln.runtime.jdk;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The methods of collections that are loops over their elements, for the host's too. */
final class Elements {
  private Elements() {}

  static <E> void forEach(Collection<E> all, Consumer<? super E> action) {
    Objects.requireNonNull(action);
    for (E element : all) {
      action.accept(element);
    }
  }

  static <E> JdkStream<E> stream(Collection<E> all) {
    return new JdkStream<>(
        all.size(),
        sink -> {
          for (E element : all) {
            if (!sink.test(element)) {
              return false;
            }
          }
          return true;
        });
  }

  static boolean contains(List<?> all, @Nullable Object wanted) {
    return indexOf(all, wanted) >= 0;
  }

  static int indexOf(List<?> all, @Nullable Object wanted) {
    int position = 0;
    for (Object element : all) {
      // Unlike Objects.equals, a list asks even if they are one object.
      if (wanted == null ? element == null : wanted.equals(element)) {
        return position;
      }
      position++;
    }
    return -1;
  }
}
