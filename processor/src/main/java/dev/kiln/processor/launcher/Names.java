package dev.kiln.processor.launcher;

import com.palantir.javapoet.NameAllocator;
import java.util.HashSet;
import java.util.Set;
import javax.lang.model.SourceVersion;

/**
 * The Java names that are taken in a class or a method. JavaPoet's allocator draws a secure random
 * number for each name, which is slow in a new JVM.
 */
final class Names {
  private final Set<String> taken;

  Names(Set<String> reserved) {
    taken = new HashSet<>(reserved);
  }

  /** The wanted name, with underscores after it if it is taken. */
  String newName(String wanted) {
    String name = NameAllocator.toJavaIdentifier(wanted);
    while (SourceVersion.isKeyword(name) || !taken.add(name)) {
      name += "_";
    }
    return name;
  }

  Names copy() {
    return new Names(taken);
  }
}
