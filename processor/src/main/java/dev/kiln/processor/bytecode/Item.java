package dev.kiln.processor.bytecode;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.processor.tree.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A statement whose variables are not yet declared. */
sealed interface Item {
  /** At least the variables that it reads or assigns. */
  Set<Variable> mentions();

  record Plain(Node node, Set<Variable> mentions) implements Item {}

  record Store(Variable variable, Node value, Position at, Set<Variable> mentions) implements Item {
    Node assignment() {
      return new Node.Assign(variable.node(), value, at);
    }
  }

  /**
   * A statement that holds others.
   *
   * @param own the variables that it mentions outside its bodies
   */
  record Nested(
      Function<List<Node>, Node> make,
      List<List<Item>> bodies,
      Set<Variable> own,
      Set<Variable> mentions)
      implements Item {}

  static Item nested(Set<Variable> own, List<List<Item>> bodies, Function<List<Node>, Node> make) {
    Set<Variable> all = new HashSet<>(own);
    bodies.forEach(body -> body.forEach(item -> all.addAll(item.mentions())));
    return new Nested(make, bodies, own, all);
  }
}
