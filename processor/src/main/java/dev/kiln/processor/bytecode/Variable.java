package dev.kiln.processor.bytecode;

import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Node;
import org.jspecify.annotations.Nullable;

/** One live range of a slot, or a value that the stack held. */
final class Variable {
  final int number;
  String name;

  /** Null while it has been given nothing but null. */
  @Nullable Type type;

  /** How many places assign it. The call counts as one for a parameter. */
  int stores;

  /** Whether an assignment lies inside an expression, where it cannot be the declaration. */
  boolean storedInside;

  Variable(int number, String name) {
    this.number = number;
    this.name = name;
  }

  Local local() {
    return new Local(number, name, type == null ? ClassType.OBJECT : type);
  }

  Node node() {
    return new Node.Name(local());
  }
}
