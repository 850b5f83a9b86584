package dev.kiln.runtime.launch;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.classfile.Digest;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.compiler.description.Description;
import dev.kiln.runtime.backend.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Loads the classes that a description names. Shading renames classes but not what a resource says
 * of them, so a name is first tried as the class of {@link Description#NAMES} has it, and then with
 * the renaming of the kernel's own package.
 */
final class ClassNames {
  private static final Map<String, Class<?>> PRIMITIVES =
      Map.of(
          "boolean", boolean.class,
          "byte", byte.class,
          "short", short.class,
          "char", char.class,
          "int", int.class,
          "long", long.class,
          "float", float.class,
          "double", double.class);

  /** Put together here, because shading would rewrite a constant. */
  private static final String KILN = String.join(".", "dev", "kiln");

  private final Map<String, Class<?>> known = new HashMap<>(PRIMITIVES);
  final Class<?> owner;
  private final String oldPrefix;
  private final String newPrefix;
  private volatile @Nullable Map<String, String> shaded;

  /** The description calls the owner by the given name. */
  ClassNames(Class<?> owner, String described) {
    this.owner = owner;
    String actual = owner.getName();
    int shared = 0;
    while (shared < Math.min(actual.length(), described.length())
        && actual.charAt(actual.length() - 1 - shared)
            == described.charAt(described.length() - 1 - shared)) {
      shared++;
    }
    oldPrefix = described.substring(0, described.length() - shared);
    newPrefix = actual.substring(0, actual.length() - shared);
  }

  /** Knows just these classes, whichever loaders they come from. */
  ClassNames(Map<String, Class<?>> classes) {
    this(Device.class, Device.class.getName());
    known.putAll(classes);
  }

  Class<?> load(String name) {
    Class<?> type = find(name);
    if (type == null) {
      throw new KilnException(
          "The kernels of " + owner.getName() + " use " + name + ", which is missing");
    }
    return type;
  }

  @Nullable Class<?> find(String name) {
    if (known.containsKey(name)) {
      return known.get(name);
    } else if (name.endsWith("[]")) {
      return load(name.substring(0, name.length() - 2)).arrayType();
    }
    for (String candidate :
        List.of(
            isListed(name)
                ? shaded().getOrDefault(name, name)
                : renamed(name, oldPrefix, newPrefix),
            renamed(name, oldPrefix, newPrefix),
            renamed(name, KILN, Device.class.getPackageName()),
            name)) {
      try {
        return Class.forName(candidate, false, owner.getClassLoader());
      } catch (ClassNotFoundException e) {
        // The next candidate may be there.
      }
    }
    return null;
  }

  /** Only classes of other packages are, and few kernels use any. */
  private boolean isListed(String name) {
    String home = name.substring(0, name.lastIndexOf('.') + 1);
    return !name.startsWith("java.")
        && !name.startsWith(KILN + ".")
        && !renamed(home, oldPrefix, newPrefix).equals(owner.getPackageName() + ".")
        && shaded().containsKey(name);
  }

  /** The present name of each class that the build listed, and the present form of each string. */
  Map<String, String> shaded() {
    Map<String, String> names = shaded;
    if (names == null) {
      names = new HashMap<>();
      byte[] file =
          Resource.read(owner, owner.getName().replace('.', '/') + Description.NAMES + ".class");
      if (file != null) {
        var listing = new ClassFile(file);
        for (ClassFile.Member field : listing.fields) {
          Object text = listing.value(field).orElse(null);
          names.put(
              field.name().replace('-', '.').replace('|', '/'),
              text == null
                  ? new Symbol.Descriptor(field.descriptor()).name()
                  : Digest.QUOTE + text);
        }
      }
      shaded = names;
    }
    return names;
  }

  private static String renamed(String name, String from, String to) {
    return name.startsWith(from) ? to + name.substring(from.length()) : name;
  }
}
