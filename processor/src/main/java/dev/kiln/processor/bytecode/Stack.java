package dev.kiln.processor.bytecode;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operand stack, and the statements that have left it. Its expressions are still to be
 * evaluated, from the bottom up, so they move into variables before any statement.
 */
final class Stack {
  final List<Operand> operands = new ArrayList<>();
  final List<Item> items = new ArrayList<>();

  /** The variables that its expressions may read. */
  final Set<Variable> mentions = new HashSet<>();

  private final Variables variables;

  /** Whether its statements will lie inside an expression. */
  private final boolean inside;

  Stack(Variables variables, boolean inside) {
    this.variables = variables;
    this.inside = inside;
  }

  Operand push(Node node, @Nullable Type type, Position at) {
    var operand = new Operand(node, type, at);
    operands.add(operand);
    return operand;
  }

  void push(Operand operand) {
    operands.add(operand);
    if (operand.variable != null) {
      mentions.add(operand.variable);
    }
  }

  void load(Variable variable, Position at) {
    push(variable.node(), variable.type, at).variable = variable;
    mentions.add(variable);
  }

  /** The operand so many below the top. */
  Operand peek(int depth) {
    return operands.get(operands.size() - 1 - depth);
  }

  Operand pop() {
    return pop(1).get(0);
  }

  /** The top operands, the deepest first. One that has a copy is evaluated only once. */
  List<Operand> pop(int count) {
    List<Operand> top = operands.subList(operands.size() - count, operands.size());
    if (top.stream()
        .anyMatch(
            each ->
                each.variable == null
                    && !each.isStable()
                    && Collections.frequency(operands, each) > 1)) {
      settle(0);
    }
    List<Operand> taken = List.copyOf(top);
    top.clear();
    return taken;
  }

  /** How many operands from a depth down fill so many slots. */
  int count(int depth, int slots) {
    int count = 0;
    for (int filled = 0; filled < slots; count++) {
      filled += peek(depth + count).isWide() ? 2 : 1;
    }
    return count;
  }

  /** Copies the top slots, and puts the copy under so many more. */
  void duplicate(int slots, int under) {
    int count = count(0, slots);
    int below = count(count, under);
    if (below > 0) {
      settle(0);
    }
    int size = operands.size();
    operands.addAll(size - count - below, List.copyOf(operands.subList(size - count, size)));
  }

  /** Evaluates all but the top so many operands. */
  void settle(int spared) {
    for (Operand operand : operands.subList(0, operands.size() - spared)) {
      if (!operand.isStable()) {
        name(operand);
      }
    }
  }

  /** Moves an operand into a variable of its own. Those under it must be settled. */
  Variable name(Operand operand) {
    Variable held = variables.fresh(operand.variable == null ? "value" : operand.variable.name);
    held.type = operand.type;
    held.stores = 1;
    Node value = operand.as(held.type);
    if (inside) {
      items.add(new Item.Plain(new Node.Declare(held.local(), value, operand.at), Set.of()));
    } else {
      mentions.add(held);
      items.add(new Item.Store(held, value, operand.at, Set.copyOf(mentions)));
    }
    operand.node = held.node();
    operand.variable = held;
    operand.elements = null;
    operand.text = null;
    return held;
  }

  /** Adds a statement whose operands have been popped. */
  void emit(Node statement) {
    settle(0);
    items.add(new Item.Plain(statement, takeMentions()));
  }

  /** Assigns a popped operand. It is true if the variable needs a wider type than it had. */
  boolean store(Variable variable, Operand value, Position at) {
    Type before = variable.type;
    if (before == null) {
      variable.type =
          value.isBit() && !(value.node instanceof Node.Literal) ? Primitive.BOOLEAN : value.type;
    } else if (before instanceof Primitive) {
      variable.type = before == Primitive.BOOLEAN && !value.isBit() ? Primitive.INT : before;
    } else if (value.type != null && !before.equals(value.type)) {
      variable.type = ClassType.OBJECT;
    }
    settle(0);
    mentions.add(variable);
    variable.storedInside |= inside;
    items.add(new Item.Store(variable, value.as(variable.type), at, takeMentions()));
    return variable.type != null
        && !variable.type.equals(before)
        && (before != null || variable.stores > 1);
  }

  private Set<Variable> takeMentions() {
    Set<Variable> taken = Set.copyOf(mentions);
    if (!inside) {
      mentions.clear();
      operands.stream()
          .filter(each -> each.variable != null)
          .forEach(each -> mentions.add(each.variable));
    }
    return taken;
  }

  /** The statements and the one operand of a stack inside an expression, as one node. */
  Node result(@Nullable Type type) {
    Node value = peek(0).as(type);
    return items.isEmpty()
        ? value
        : new Node.Sequence(
            items.stream()
                .map(
                    item ->
                        item instanceof Item.Store store
                            ? store.assignment()
                            : ((Item.Plain) item).node())
                .toList(),
            value);
  }
}
