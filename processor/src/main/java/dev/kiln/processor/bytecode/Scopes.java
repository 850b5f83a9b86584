package dev.kiln.processor.bytecode;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Declares each variable as late and as deep as it can, with its first value if possible. */
final class Scopes {
  private final Position at;
  private final Set<Variable> declared = new HashSet<>();
  private final Set<Integer> reassigned = new TreeSet<>();

  Scopes(List<Variable> parameters, Position at) {
    this.at = at;
    declared.addAll(parameters);
    parameters.stream()
        .filter(each -> each.stores > 1)
        .forEach(each -> reassigned.add(each.number));
  }

  List<Integer> reassigned() {
    return List.copyOf(reassigned);
  }

  Node block(List<Item> items) {
    Map<Variable, Integer> uses = new HashMap<>();
    items.forEach(item -> item.mentions().forEach(each -> uses.merge(each, 1, Integer::sum)));
    List<Node> statements = new ArrayList<>();
    for (Item item : items) {
      boolean declares = false;
      for (Variable variable :
          item.mentions().stream()
              .filter(each -> !declared.contains(each))
              .sorted(Comparator.comparingInt(each -> each.number))
              .toList()) {
        if (uses.getOrDefault(variable, 0) == 1 && isInOneBody(variable, item)) {
          continue;
        }
        declared.add(variable);
        boolean first =
            item instanceof Item.Store store
                && store.variable().equals(variable)
                && !variable.storedInside;
        declares |= first;
        if (!first || variable.stores > 1) {
          reassigned.add(variable.number);
        }
        if (!first) {
          statements.add(new Node.Declare(variable.local(), null, at));
        }
      }
      if (item instanceof Item.Store store) {
        statements.add(
            declares
                ? new Node.Declare(store.variable().local(), store.value(), store.at())
                : store.assignment());
      } else if (item instanceof Item.Nested nested) {
        statements.add(nested.make().apply(nested.bodies().stream().map(this::block).toList()));
      } else {
        statements.add(((Item.Plain) item).node());
      }
    }
    return new Node.Block(statements);
  }

  private static boolean isInOneBody(Variable variable, Item item) {
    return item instanceof Item.Nested nested
        && !nested.own().contains(variable)
        && nested.bodies().stream()
                .filter(body -> body.stream().anyMatch(each -> each.mentions().contains(variable)))
                .count()
            == 1;
  }
}
