package dev.kiln.runtime.objects;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;

/** Reads the elements of a collection. */
final class Listing {
  private static final Set<String> READING =
      Set.of("get[int]", "size[]", "isEmpty[]", "iterator[]", "getFirst[]", "getLast[]");

  /**
   * For a subclass of a collection such as {@code ArrayList}, whose {@code toArray} would bypass
   * it, a reading method that it overrides. Otherwise the empty string.
   */
  private static final ClassValue<String> BYPASSED =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          Class<?> base = type;
          while (!isJdk(base)) {
            base = base.getSuperclass();
          }
          return base == Object.class || Modifier.isAbstract(base.getModifiers())
              ? ""
              : Arrays.stream(type.getMethods())
                  .filter(method -> !isJdk(method.getDeclaringClass()))
                  .filter(
                      method ->
                          READING.contains(
                              method.getName() + Arrays.toString(method.getParameterTypes())))
                  .map(Method::getName)
                  .sorted()
                  .findFirst()
                  .orElse("");
        }
      };

  private Listing() {}

  static Object[] of(Collection<?> all, String name) {
    String method = BYPASSED.get(all.getClass());
    if (!method.isEmpty()) {
      throw new IllegalArgumentException(
          "A kernel cannot use %s, an instance of %s, which overrides %s(): a device would run the original. Put its elements in a plain list."
              .formatted(name, all.getClass().getName(), method));
    }
    return all.toArray();
  }

  private static boolean isJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }
}
