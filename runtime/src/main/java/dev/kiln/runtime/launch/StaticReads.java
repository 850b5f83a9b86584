package dev.kiln.runtime.launch;

import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.classfile.Code;
import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.runtime.backend.Resource;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds out whether code without arguments, such as a static initialiser, could get at arrays and
 * objects that exist already. It would have to use a static field.
 */
final class StaticReads {
  private static final int MOST_METHODS = 200;
  private static final int GETSTATIC = 178;
  private static final int PUTSTATIC = 179;
  private static final String INITIALISER = "<clinit>";

  private final Class<?> type;
  private final boolean initialises;

  /** The fields that it declares. Code can name an inherited one by the heir's name. */
  private final Set<String> own = new HashSet<>();

  private final Set<Symbol.Reference> seen = new HashSet<>();
  private final Deque<Symbol.Reference> waiting = new ArrayDeque<>();

  private StaticReads(Class<?> type, String method) {
    this.type = type;
    initialises = method.equals(INITIALISER);
  }

  /** For the initialiser of a class, whose own fields do not count. */
  static boolean mayReachOthers(Class<?> type) {
    return mayReachOthers(type, INITIALISER);
  }

  static boolean mayReachOthers(Class<?> type, String method) {
    var reads = new StaticReads(type, method);
    reads.add(type.getName(), method);
    while (!reads.waiting.isEmpty()) {
      if (reads.seen.size() > MOST_METHODS || reads.visit(reads.waiting.remove())) {
        return true;
      }
    }
    return false;
  }

  private void add(String owner, String name) {
    var methods = new Symbol.Reference(owner, name, "");
    if ((initialises || !name.equals(INITIALISER))
        && !owner.startsWith("java.")
        && !owner.startsWith("[")
        && seen.add(methods)) {
      waiting.add(methods);
    }
  }

  /** Any method of an object that it makes may be called. */
  private boolean visit(Symbol.Reference methods) {
    byte[] content = Resource.read(type, methods.owner().replace('.', '/') + ".class");
    if (content == null) {
      return true;
    }
    var file = new ClassFile(content);
    if (initialises && file.name.equals(type.getName())) {
      file.fields.forEach(field -> own.add(field.name()));
    }
    add(file.name, INITIALISER);
    add(file.parent, methods.name());
    file.interfaces.forEach(each -> add(each, methods.name()));
    return file.methods.stream()
        .filter(
            method ->
                method.name().equals(methods.name())
                    || (methods.name().equals("<init>") && !method.is(Modifier.STATIC)))
        .flatMap(method -> file.code(method).map(Code::instructions).stream())
        .flatMap(List::stream)
        .anyMatch(this::readsAnother);
  }

  private boolean readsAnother(Instruction instruction) {
    follow(instruction.constant());
    return (instruction.opcode() == GETSTATIC || instruction.opcode() == PUTSTATIC)
        && instruction.constant() instanceof Symbol.Reference field
        && field.descriptor().length() > 1
        && !field.owner().startsWith("java.")
        && (initialises || !field.descriptor().startsWith("Ljava/math/"))
        && !(field.owner().equals(type.getName()) && own.contains(field.name()));
  }

  /** The use of a field initialises its class too. */
  private void follow(Object constant) {
    if (constant instanceof Symbol.Dynamic made) {
      made.arguments().forEach(this::follow);
    } else if (constant instanceof Symbol.Handle handle) {
      follow(handle.target());
    } else if (constant instanceof Symbol.Reference member) {
      add(member.owner(), member.descriptor().startsWith("(") ? member.name() : INITIALISER);
    }
  }
}
