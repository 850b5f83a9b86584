package dev.kiln.runtime.layout;

import dev.kiln.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reaches private members of the user's classes, with the rights that launchers hand over. */
public final class PrivateAccess {
  /** Weak, so that a launcher's class can be unloaded. */
  private static final Set<Lookup> GRANTED = Collections.newSetFromMap(new WeakHashMap<>());

  private PrivateAccess() {}

  /** Looks up one member. */
  public interface Finder {
    MethodHandle find(Lookup lookup) throws ReflectiveOperationException;
  }

  /** Lends a launcher's rights for as long as the caller holds on to the lookup. */
  public static void grant(Lookup lookup) {
    if (lookup.lookupClass().getModule().isNamed()) {
      synchronized (GRANTED) {
        GRANTED.add(lookup);
      }
    }
  }

  /** Finds a member of a class. Errors call it by the given name. */
  public static MethodHandle find(Class<?> owner, String member, Finder finder) {
    String name = owner.getName() + "." + member;
    try {
      return finder.find(lookupIn(owner));
    } catch (IllegalAccessException e) {
      throw new KilnException(
          "Kiln cannot reach "
              + name
              + ". Add 'opens "
              + owner.getPackageName()
              + " to dev.kiln;' to "
              + owner.getModule()
              + ", or first create a launcher of that module.",
          e);
    } catch (ReflectiveOperationException e) {
      throw new KilnException(name + " is not what the kernel was built with. Rebuild it.", e);
    }
  }

  /** Finds the getter of an instance field, which may be a variable that its class has captured. */
  public static MethodHandle getter(Class<?> owner, String name, Finder declared) {
    return find(
        owner, name, name.startsWith("val$") ? lookup -> captured(lookup, owner, name) : declared);
  }

  /**
   * Older versions of javac keep a variable only in the outermost class that captures it, and add a
   * second prefix in a class that is created before {@code super(...)} returns.
   */
  private static MethodHandle captured(Lookup lookup, Class<?> owner, String name)
      throws ReflectiveOperationException {
    Field outer = null;
    for (Field field : owner.getDeclaredFields()) {
      if (field.getName().matches("(val[$])*" + Pattern.quote(name))) {
        return lookup.unreflectGetter(field);
      } else if (field.isSynthetic() && field.getName().startsWith("this$")) {
        outer = field;
      }
    }
    if (outer == null) {
      throw new NoSuchFieldException(name);
    }
    return MethodHandles.filterReturnValue(
        lookup.unreflectGetter(outer), captured(lookup, outer.getType(), name));
  }

  /** An object on which no constructor has run, as deserialising makes one. */
  public static Object blank(Class<?> type) throws ReflectiveOperationException {
    return inherited(type, Object.class.getConstructor()).newInstance();
  }

  /** An exception for which only the constructor of {@link Throwable} has run. */
  public static Object blankThrowable(Class<?> type, @Nullable String message)
      throws ReflectiveOperationException {
    return inherited(type, Throwable.class.getConstructor(String.class)).newInstance(message);
  }

  /** The text that an exception was made with, which its own {@code getMessage} may add to. */
  public static @Nullable String plainMessage(Throwable thrown) {
    Class<?> type = thrown.getClass();
    try {
      return (String)
          lookupIn(type)
              .findSpecial(
                  type.getSuperclass(), "getMessage", MethodType.methodType(String.class), type)
              .invoke(thrown);
    } catch (Throwable unreachable) {
      return thrown.getMessage();
    }
  }

  private static Constructor<?> inherited(Class<?> type, Constructor<?> ofSuperclass)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, ofSuperclass);
  }

  /** Makes a field accessible, as setting a final one needs, and says whether it could. */
  public static boolean open(Field field) {
    List<Lookup> lookups;
    synchronized (GRANTED) {
      lookups = List.copyOf(GRANTED);
    }
    var type = MethodType.methodType(boolean.class);
    try {
      boolean open = field.trySetAccessible();
      for (int i = 0; !open && i < lookups.size(); i++) {
        open =
            (boolean)
                lookups.get(i).findVirtual(Field.class, "trySetAccessible", type).invoke(field);
      }
      return open;
    } catch (Throwable e) {
      throw new KilnException("Kiln cannot reach " + field + ": " + e.getMessage(), e);
    }
  }

  /** Throws anything as it is. Callers throw its result, so that javac sees them end. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }

  private static Lookup lookupIn(Class<?> owner) throws IllegalAccessException {
    PrivateAccess.class.getModule().addReads(owner.getModule());
    List<Lookup> lookups = new ArrayList<>(List.of(MethodHandles.lookup()));
    synchronized (GRANTED) {
      lookups.addAll(GRANTED);
    }
    for (Lookup lookup : lookups) {
      Module module = lookup.lookupClass().getModule();
      if (module.canRead(owner.getModule())
          && owner.getModule().isOpen(owner.getPackageName(), module)) {
        return MethodHandles.privateLookupIn(owner, lookup);
      }
    }
    return MethodHandles.lookup(); // It still reaches what is public and exported.
  }
}
