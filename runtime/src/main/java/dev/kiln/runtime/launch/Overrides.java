package dev.kiln.runtime.launch;

import dev.kiln.compiler.ir.Kernel.Call;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/** Refuses a receiver whose class would run other code in Java than the device does. */
final class Overrides {
  private final String kernel;
  private final Class<?> owner;
  private final List<Call> calls;
  private final ClassNames classes;

  /** For each class, the compiled-in method that it replaces, or the empty string. */
  private final ClassValue<String> replaced =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return calls.stream()
              .filter(call -> isReplaced(call, type))
              .map(Call::method)
              .findFirst()
              .orElse("");
        }
      };

  Overrides(String kernel, Class<?> owner, List<Call> calls, ClassNames classes) {
    this.kernel = kernel;
    this.owner = owner;
    this.calls = calls;
    this.classes = classes;
  }

  void check(Class<?> receiver) {
    if (receiver != owner && !replaced.get(receiver).isEmpty()) {
      throw new IllegalArgumentException(
          "%s cannot run on an instance of %s, which overrides %s(): a device would run the original"
              .formatted(kernel, receiver.getName(), replaced.get(receiver)));
    }
  }

  private boolean isReplaced(Call call, Class<?> receiver) {
    Class<?> declaring = classes.load(call.className());
    Class<?>[] types = call.parameterTypes().stream().map(classes::load).toArray(Class<?>[]::new);
    try {
      Method original = declaring.getDeclaredMethod(call.method(), types);
      if (declaring.isInterface() && Modifier.isPublic(original.getModifiers())) {
        Class<?> found = receiver.getMethod(call.method(), types).getDeclaringClass();
        if (found.isInterface() && !found.isAssignableFrom(owner)) {
          return true;
        }
      }
      for (Class<?> c = receiver; c != owner && c != null; c = c.getSuperclass()) {
        if (canOverride(c, original) && declares(c, original)) {
          return true;
        }
      }
      return false;
    } catch (NoSuchMethodException e) {
      throw Resources.stale(owner, declaring.getName() + " no longer has " + call.method() + "()");
    }
  }

  private static boolean canOverride(Class<?> type, Method original) {
    int modifiers = original.getModifiers();
    return Modifier.isPublic(modifiers)
        || Modifier.isProtected(modifiers)
        || (!Modifier.isPrivate(modifiers)
            && type.getPackageName().equals(original.getDeclaringClass().getPackageName()));
  }

  /** A bridge alone overrides nothing: javac adds one to make an inherited method public. */
  private static boolean declares(Class<?> type, Method original) {
    List<Method> namesakes =
        Arrays.stream(type.getDeclaredMethods())
            .filter(method -> method.getName().equals(original.getName()))
            .filter(method -> method.getParameterCount() == original.getParameterCount())
            .toList();
    boolean generic =
        !Arrays.equals(original.getGenericParameterTypes(), original.getParameterTypes());
    return namesakes.stream()
        .filter(method -> Arrays.equals(method.getParameterTypes(), original.getParameterTypes()))
        .anyMatch(method -> !method.isBridge() || (generic && namesakes.size() > 1));
  }
}
