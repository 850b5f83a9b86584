package dev.kiln.runtime.layout;

import dev.kiln.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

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
