package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lowers a switch to comparisons, which a driver turns back into a table where that pays. */
final class Switches {
  private static final int LONGEST_CHAIN = 24;

  private final Lowering lowering;

  /** The statements of some labels; the default has no test. */
  private record Arm(@Nullable Expr test, List<Stmt> body) {}

  Switches(Lowering lowering) {
    this.lowering = lowering;
  }

  Value lower(Node.Switch node) {
    Emitter out = lowering.out;
    Expr selector =
        out.atom(
            "selector",
            lowering.present(Primitive.INT, lowering.value(node.selector()), node.at()));
    Slot result =
        node.type().equals(Marker.VOID)
            ? null
            : Slot.declare(lowering, node.at(), "result", node.type(), false);
    var exit = new Frame.Exit(new Label("switch"), result);
    lowering.frame.exits.put(node.label(), exit);
    return lowering.statements.block(
        exit,
        () -> {
          if (selector instanceof Expr.Literal && !lowering.scope.broken) {
            node.cases().stream().skip(entry(node, selector)).forEach(this::body);
            return;
          }
          List<Arm> arms = arms(node, selector);
          boolean separate =
              arms.stream()
                  .limit(Math.max(arms.size() - 1, 0))
                  .noneMatch(arm -> Walk.fallsThrough(arm.body()));
          List<Stmt> choice =
              separate && arms.size() <= LONGEST_CHAIN
                  ? chain(arms, result != null)
                  : fallingThrough(arms);
          out.emitAll(choice);
          lowering.dead |= result != null && !lowering.left.contains(exit.label());
        });
  }

  /** The case that a constant selects. */
  private int entry(Node.Switch node, Expr selector) {
    int entry = node.cases().size();
    for (int i = 0; i < node.cases().size(); i++) {
      Node.Case group = node.cases().get(i);
      if (group.labels().stream()
          .anyMatch(label -> lowering.scalar(label, Primitive.INT).equals(selector))) {
        return i;
      }
      entry = group.isDefault() ? i : entry;
    }
    return entry;
  }

  private List<Arm> arms(Node.Switch node, Expr selector) {
    List<Arm> arms = new ArrayList<>();
    Expr test = Build.FALSE;
    boolean isDefault = false;
    for (Node.Case group : node.cases()) {
      isDefault |= group.isDefault();
      for (Node constant : group.labels()) {
        test =
            Build.binary(
                Operator.OR_ELSE,
                test,
                Build.binary(Operator.EQUAL, selector, lowering.scalar(constant, Primitive.INT)));
      }
      if (!group.statements().isEmpty()) {
        arms.add(new Arm(isDefault ? null : test, lowering.branch(() -> body(group))));
        test = Build.FALSE;
        isDefault = false;
      }
    }
    if (isDefault || !test.equals(Build.FALSE)) {
      arms.add(new Arm(isDefault ? null : test, List.of()));
    }
    return arms;
  }

  /** A later case can assign and use a variable that this one declares, so those are slots. */
  private void body(Node.Case group) {
    for (Node statement : group.statements()) {
      if (statement instanceof Node.Declare declare
          && declare.value() != null
          && lowering.frame.method.reassigned().contains(declare.local().number())) {
        lowering.statements.lower(new Node.Declare(declare.local(), null, declare.at()));
        lowering.statements.lower(
            new Node.Assign(new Node.Name(declare.local()), declare.value(), declare.at()));
      } else {
        lowering.statements.lower(statement);
      }
    }
  }

  private static List<Stmt> chain(List<Arm> arms, boolean exhaustive) {
    List<Arm> tested = new ArrayList<>(arms.stream().filter(arm -> arm.test() != null).toList());
    List<Stmt> chain =
        arms.stream()
            .filter(arm -> arm.test() == null)
            .findFirst()
            .map(Arm::body)
            .orElseGet(
                () ->
                    exhaustive && !tested.isEmpty()
                        ? tested.remove(tested.size() - 1).body()
                        : List.of());
    for (int i = tested.size() - 1; i >= 0; i--) {
      chain =
          List.of(
              new Stmt.If(
                  Objects.requireNonNull(tested.get(i).test()), tested.get(i).body(), chain));
    }
    return chain;
  }

  /** Finds the first arm to run; each arm then runs if it is that one or a later one. */
  private static List<Stmt> fallingThrough(List<Arm> arms) {
    var entry = new Variable("entry", Primitive.INT, true);
    int fallback =
        IntStream.range(0, arms.size())
            .filter(i -> arms.get(i).test() == null)
            .findFirst()
            .orElse(arms.size());
    List<Stmt> find = new ArrayList<>(List.of(new Stmt.Declare(entry, Build.integer(fallback))));
    List<Stmt> run = new ArrayList<>();
    for (int i = 0; i < arms.size(); i++) {
      Arm arm = arms.get(i);
      if (arm.test() != null) {
        find.add(Build.when(arm.test(), new Stmt.Assign(entry, Build.integer(i))));
      }
      run.add(
          new Stmt.If(
              Build.binary(Operator.LESS_EQUAL, entry.get(), Build.integer(i)),
              arm.body(),
              List.of()));
    }
    return Walk.concat(find, run);
  }
}
