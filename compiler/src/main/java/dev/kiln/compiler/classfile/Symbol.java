package dev.kiln.compiler.classfile;

import java.util.List;

/** An entry of a constant pool that is neither a number nor a string. */
public sealed interface Symbol {
  /** A class, an array type or a method type. */
  record Descriptor(String text) implements Symbol {
    /** The binary name of a class, and the descriptor of anything else. */
    public String name() {
      return text.startsWith("L") ? text.substring(1, text.length() - 1) : text;
    }
  }

  /** A field or a method, with the class where the JVM starts to look for it. */
  record Reference(String owner, String name, String descriptor) implements Symbol {}

  /** A method handle, with the JVM's number for its kind. */
  record Handle(int kind, Reference target) implements Symbol {}

  /** A call site or a constant that a bootstrap method makes. */
  record Dynamic(String name, String descriptor, Reference bootstrap, List<Object> arguments)
      implements Symbol {}
}
