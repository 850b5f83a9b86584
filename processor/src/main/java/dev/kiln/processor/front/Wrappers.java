package dev.kiln.processor.front;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;

/** Finds javac's own environment inside the wrappers that IntelliJ and Gradle put around it. */
final class Wrappers {
  private static final int MOST_LAYERS = 5;

  private Wrappers() {}

  /** The environment, then what it wraps, and so on. */
  static List<ProcessingEnvironment> layers(ProcessingEnvironment environment) {
    return Stream.iterate(
            Optional.of(environment), Optional::isPresent, layer -> layer.flatMap(Wrappers::unwrap))
        .limit(MOST_LAYERS)
        .map(Optional::orElseThrow)
        .toList();
  }

  private static Optional<ProcessingEnvironment> unwrap(ProcessingEnvironment wrapper) {
    Object holder =
        java.lang.reflect.Proxy.isProxyClass(wrapper.getClass())
            ? java.lang.reflect.Proxy.getInvocationHandler(wrapper)
            : wrapper;
    return askIntelliJ(wrapper).or(() -> delegateOf(holder));
  }

  private static Optional<ProcessingEnvironment> askIntelliJ(ProcessingEnvironment wrapper) {
    try {
      Object inner =
          Class.forName(
                  "org.jetbrains.jps.javac.APIWrappers", true, wrapper.getClass().getClassLoader())
              .getMethod("unwrap", Class.class, Object.class)
              .invoke(null, ProcessingEnvironment.class, wrapper);
      return inner instanceof ProcessingEnvironment found && found.getClass() != wrapper.getClass()
          ? Optional.of(found)
          : Optional.empty();
    } catch (ReflectiveOperationException notIntelliJ) {
      return Optional.empty();
    }
  }

  private static Optional<ProcessingEnvironment> delegateOf(Object holder) {
    for (Class<?> type = holder.getClass(); type != null; type = type.getSuperclass()) {
      for (java.lang.reflect.Field field : type.getDeclaredFields()) {
        try {
          if (field.trySetAccessible()
              && field.get(holder) instanceof ProcessingEnvironment inner) {
            return Optional.of(inner);
          }
        } catch (IllegalAccessException e) {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }
}
