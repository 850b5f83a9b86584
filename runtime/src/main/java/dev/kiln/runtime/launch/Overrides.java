package dev.kiln.runtime.launch;

import dev.kiln.compiler.ir.Links.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a kernel if Java would now run another method than the device does, or read another
 * field.
 */
final class Overrides {
  private final String kernel;
  private final Class<?> owner;
  private final List<Member> members;
  private final ClassNames classes;

  /** For each class, the compiled-in method that it replaces, or the empty string. */
  private final ClassValue<String> replaced =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return members.stream()
              .filter(call -> call.via().isEmpty() && isReplaced(call, type))
              .map(Member::name)
              .findFirst()
              .orElse("");
        }
      };

  Overrides(String kernel, Class<?> owner, List<Member> members, ClassNames classes) {
    this.kernel = kernel;
    this.owner = owner;
    this.members = members;
    this.classes = classes;
    for (Member member : members) {
      // Shading may have moved a library's classes out of sight, but it changes none of them.
      Class<?> start = member.via().isEmpty() ? owner : classes.find(member.via());
      if (start != null
          && !member.owner().equals(start.getName())
          && classes.find(member.owner()) != null
          && (isOfJdk(member) ? replacesJdk(member, start) : isReplaced(member, start))) {
        throw Resources.stale(
            owner,
            start.getName() + " no longer inherits " + member.name() + " from " + member.owner());
      }
    }
  }

  void check(Class<?> receiver) {
    if (receiver != owner && !replaced.get(receiver).isEmpty()) {
      throw new IllegalArgumentException(
          "%s cannot run on an instance of %s, which overrides %s(): a device would run the original"
              .formatted(kernel, receiver.getName(), replaced.get(receiver)));
    }
  }

  /** Whether instances of a class run that very method. */
  boolean runs(Class<?> type, Member method) {
    // The processor gives a class bridges that javac leaves it to inherit. What they call is
    // checked.
    Class<?> declaring = classes.load(method.owner());
    if (declaring == Object.class
        && method.name().equals("equals")
        && Enum.class.isAssignableFrom(type)) {
      return true; // Enum's compares identities too.
    }
    Class<?>[] types = parametersOf(method);
    boolean declared =
        Arrays.stream(declaring.getDeclaredMethods())
            .anyMatch(
                m ->
                    m.getName().equals(method.name())
                        && Arrays.equals(m.getParameterTypes(), types));
    return !declared || !isReplaced(method, type);
  }

  private Class<?>[] parametersOf(Member method) {
    return Objects.requireNonNull(method.parameterTypes()).stream()
        .map(classes::load)
        .toArray(Class<?>[]::new);
  }

  private static boolean isOfJdk(Member member) {
    return member.owner().startsWith("java.") && member.parameterTypes() != null;
  }

  /** Which of the JDK's classes has a method depends on its version, so any of them will do. */
  private boolean replacesJdk(Member member, Class<?> start) {
    Class<?>[] types = parametersOf(member);
    try {
      // Protected methods count too. A record declares the implicit ones, as final.
      for (Class<?> c = start; c != null && !isOfJdk(c) && !c.isRecord(); c = c.getSuperclass()) {
        if (Arrays.stream(c.getDeclaredMethods())
            .anyMatch(
                m ->
                    !Modifier.isAbstract(m.getModifiers())
                        && m.getName().equals(member.name())
                        && Arrays.equals(m.getParameterTypes(), types))) {
          return true;
        }
      }
      Method found = start.getMethod(member.name(), types);
      return !isOfJdk(found.getDeclaringClass())
          && !Modifier.isAbstract(found.getModifiers())
          && !(start.isRecord() && Modifier.isFinal(found.getModifiers()));
    } catch (NoSuchMethodException | NoClassDefFoundError e) {
      return false; // It is protected, or other methods need a library that is optional.
    }
  }

  private static boolean isOfJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  private boolean isReplaced(Member member, Class<?> start) {
    Class<?> declaring = classes.load(member.owner());
    if (member.parameterTypes() == null) {
      return !declaring.equals(ownerOfField(start, member.name()));
    }
    Class<?>[] types = parametersOf(member);
    try {
      Method original = declaring.getDeclaredMethod(member.name(), types);
      for (Class<?> c = start; c != declaring && c != null; c = c.getSuperclass()) {
        if (canOverride(c, original) && declares(c, original)) {
          return true;
        }
      }
      if (declaring.isInterface() && original.isDefault()) {
        // getMethod would stop at a bridge that Eclipse's compiler has put in a class.
        for (Method each : start.getMethods()) {
          Class<?> found = each.getDeclaringClass();
          if (found.isInterface()
              && !found.isAssignableFrom(declaring)
              && each.getName().equals(member.name())
              && Arrays.equals(each.getParameterTypes(), types)) {
            return true;
          }
        }
      }
      return !declaring.isAssignableFrom(start);
    } catch (NoSuchMethodException e) {
      throw Resources.stale(owner, start.getName() + " no longer has " + member.name() + "()");
    }
  }

  /** The JVM looks in a class, then in its interfaces, and then in its superclass. */
  private static @Nullable Class<?> ownerOfField(@Nullable Class<?> type, String name) {
    if (type == null
        || Arrays.stream(type.getDeclaredFields())
            .anyMatch(field -> field.getName().equals(name))) {
      return type;
    }
    for (Class<?> parent : type.getInterfaces()) {
      Class<?> found = ownerOfField(parent, name);
      if (found != null) {
        return found;
      }
    }
    return ownerOfField(type.getSuperclass(), name);
  }

  private static boolean canOverride(Class<?> type, Method original) {
    int modifiers = original.getModifiers();
    return Modifier.isPublic(modifiers)
        || Modifier.isProtected(modifiers)
        || (!Modifier.isPrivate(modifiers)
            && type.getPackageName().equals(original.getDeclaringClass().getPackageName()));
  }

  /**
   * A bridge alone overrides nothing: javac adds one to make an inherited method public. It does
   * replace another bridge, whose call of an inherited method is not virtual.
   */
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
        .anyMatch(
            method ->
                !method.isBridge() || original.isBridge() || (generic && namesakes.size() > 1));
  }
}
