package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.classfile.Digest;
import dev.kiln.runtime.backend.Resource;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Refuses a kernel if Java would now run other code than was compiled in from class files. */
final class CompiledMethods {
  private final ClassNames classes;
  private final Map<String, String> unshaded = new HashMap<>();
  private final Map<String, Optional<ClassFile>> files = new HashMap<>();

  CompiledMethods(ClassNames classes) {
    this.classes = classes;
    classes.shaded().forEach((described, actual) -> unshaded.put(actual, described));
  }

  /**
   * A key is a class, a method and a descriptor, or a class alone that they name. For two classes,
   * the value says whether the first is a subtype of the second. A class and "final" says that it
   * was, and a string and "kept" that the kernels hold a copy of it.
   */
  void check(Map<String, String> digests) {
    digests.forEach(
        (key, digest) -> {
          String[] words = key.split(" ", 3);
          if (words.length == 3 && !isSame(words[0], words[1], words[2], digest)) {
            throw Resources.stale(
                classes.owner,
                "%s.%s() is not the method that they were compiled with"
                    .formatted(words[0], words[1]));
          } else if (key.startsWith(Digest.QUOTE)) {
            checkText(words[0], words[1]);
          } else if (key.endsWith(" inert")) {
            // It had no static initialiser, so the kernels do not wait for one that it has gained.
            Error failure = Initialisers.initialise(classes.load(words[0]));
            if (failure != null) {
              throw failure;
            }
          } else if (key.endsWith(" final")) {
            checkFinal(words[0]);
          } else if (words.length == 2 && !words[1].isEmpty()) {
            checkSubtype(words[0], words[1], Boolean.parseBoolean(digest));
          }
        });
  }

  private void checkText(String text, String mark) {
    if (!mark.isEmpty() && !classes.shaded().getOrDefault(text, text).equals(text)) {
      throw new KilnException(
          "Shading has rewritten the string %s\", which the kernels of %s compute with. Pass it to them, or read it from a static field that is no constant."
              .formatted(text, classes.owner.getName()));
    }
  }

  private void checkFinal(String name) {
    Class<?> type = classes.find(name);
    if (type != null && !type.isEnum() && !Modifier.isFinal(type.getModifiers())) {
      throw Resources.stale(classes.owner, name + " is no longer final");
    }
  }

  private void checkSubtype(String name, String of, boolean was) {
    Class<?> type = classes.find(name);
    Class<?> other = classes.find(of);
    if (type != null && other != null && other.isAssignableFrom(type) != was) {
      throw Resources.stale(
          classes.owner, "%s is %s a subtype of %s".formatted(name, was ? "no longer" : "now", of));
    }
  }

  private boolean isSame(String owner, String name, String descriptor, String digest) {
    ClassFile file = files.computeIfAbsent(owner, this::read).orElse(null);
    if (file == null) {
      return true;
    }
    for (ClassFile.Member method : file.methods) {
      if (method.name().equals(name)
          && Digest.renamed(method.descriptor(), this::described).equals(descriptor)) {
        return Long.toHexString(Digest.of(file, method, this::described)).equals(digest);
      }
    }
    return false;
  }

  private String described(String actual) {
    return unshaded.getOrDefault(actual, actual);
  }

  /** Empty if the class's loader does not give out its files. */
  private Optional<ClassFile> read(String name) {
    Class<?> type = classes.load(name);
    return Optional.ofNullable(Resource.read(type, type.getName().replace('.', '/') + ".class"))
        .map(ClassFile::new);
  }
}
