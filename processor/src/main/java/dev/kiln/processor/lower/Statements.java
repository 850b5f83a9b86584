package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lowers statements. */
final class Statements {
  private final Lowering lowering;

  Statements(Lowering lowering) {
    this.lowering = lowering;
  }

  void lower(Node node) {

    if (lowering.dead) {
      return;
    } else if (node instanceof Node.Block block) {
      lowering.exceptions.block(block.statements());
    } else if (node instanceof Node.Declare declare) {
      declare(declare);
    } else if (node instanceof Node.Assign assign) {
      lowering.assignments.assign(assign, false);
    } else if (node instanceof Node.Update update) {
      lowering.assignments.update(update, false);
    } else if (node instanceof Node.If branch) {
      branch(branch);
    } else if (node instanceof Node.Loop loop) {
      loop(loop);
    } else if (node instanceof Node.Labelled labelled) {
      var exit = new Frame.Exit(new Label(labelled.name()), null);
      lowering.frame.exits.put(labelled.label(), exit);
      block(exit, () -> lower(labelled.body()));
    } else if (node instanceof Node.Break jump) {
      leave(exit(jump.label()), jump.value(), jump.at());
    } else if (node instanceof Node.Continue jump) {
      jump(new Stmt.Continue(exit(jump.label()).label()));
    } else if (node instanceof Node.Return end) {
      end(end);
    } else if (node instanceof Node.Raise thrown) {
      lowering.exceptions.raise(thrown);
    } else if (node instanceof Node.Try attempt) {
      lowering.exceptions.attempt(attempt);
    } else {
      lowering.discard(lowering.value(node));
    }
  }

  List<Stmt> nested(Node node) {
    return lowering.branch(() -> lower(node));
  }

  private void branch(Node.If node) {
    Expr test = lowering.scalar(node.test(), Primitive.BOOLEAN);
    if (test instanceof Expr.Literal && !lowering.scope.broken) {
      lower(test.equals(Build.TRUE) ? node.then() : node.otherwise());
      return;
    }
    List<Boolean> ends = new ArrayList<>();
    List<List<Stmt>> sides =
        Stream.of(node.then(), node.otherwise())
            .map(
                side ->
                    lowering.branch(
                        () -> {
                          lower(side);
                          ends.add(lowering.dead);
                        }))
            .toList();
    lowering.out.emit(new Stmt.If(test, sides.get(0), sides.get(1)));
    lowering.dead |= !ends.contains(false);
  }

  /** Lowers code that a break can leave, and gives the value that the breaks carry. */
  Value block(Frame.Exit exit, Runnable code) {
    List<Boolean> ends = new ArrayList<>();
    lowering.out.emit(
        new Stmt.Block(
            exit.label(),
            lowering.branch(
                () -> {
                  code.run();
                  ends.add(lowering.dead);
                })));
    lowering.dead |= ends.get(0) && !lowering.left.contains(exit.label());
    return lowering.dead
        ? Value.Token.BROKEN
        : exit.slot() == null ? Value.Token.VOID : exit.slot().read();
  }

  void jump(Stmt jump) {
    if (!lowering.dead) {
      lowering.out.emit(jump);
      lowering.dead = true;
      if (jump instanceof Stmt.Break leave) {
        lowering.left.add(leave.label());
      }
    }
  }

  private void declare(Node.Declare node) {
    Local local = node.local();
    if (node.value() == null) {
      lowering.frame.slots.put(local.number(), Slot.declare(lowering, local));
      return;
    }
    if (!(local.type() instanceof Primitive)) {
      lowering.allocations.nameNext(local.name());
    }
    Value value = lowering.value(node.value());
    lowering.allocations.nameNext(null);
    lowering.bind(lowering.frame, local, value, false, node.at());
  }

  private void loop(Node.Loop node) {
    var label = new Label("loop");
    lowering.frame.exits.put(node.label(), new Frame.Exit(label, null));
    var survivors = new Survivors(lowering, label);
    lowering.loops.push(label);
    Supplier<Emitter.Captured<Expr>> condition =
        () ->
            lowering.inBranch(
                () ->
                    lowering.out.capture(
                        () -> {
                          Expr test = lowering.scalar(node.test(), Primitive.BOOLEAN);
                          return lowering.dead ? Build.FALSE : test;
                        }));
    Emitter.Captured<Expr> test =
        node.testFirst() ? condition.get() : new Emitter.Captured<>(List.of(), Build.TRUE);
    // If the condition always throws, tidying drops the variables that its value reads.
    boolean runs =
        (!test.value().equals(Build.FALSE) || lowering.scope.broken)
            && Walk.fallsThrough(Tidy.tidy(test.statements()));
    List<Stmt> body = runs ? nested(node.body()) : List.of();
    List<Stmt> step = runs ? nested(node.step()) : List.of();
    if (!node.testFirst()) {
      Emitter.Captured<Expr> again = condition.get();
      step =
          Walk.concat(
              step,
              again.statements(),
              List.of(Build.when(Build.invert(again.value()), new Stmt.Break(label))));
    }
    lowering.loops.pop();
    List<Stmt> moves = survivors.moves(lowering.frame.here);
    List<Stmt> head = test.statements();
    lowering.out.emit(
        new Stmt.Loop(
            label,
            head.isEmpty() ? head : Walk.concat(moves, head),
            runs ? test.value() : Build.FALSE,
            head.isEmpty() ? Walk.concat(moves, body) : body,
            step,
            node.unroll()));
  }

  private void end(Node.Return node) {
    Frame frame = lowering.frame;
    if (frame.result != null) {
      leave(frame.result, node.value(), node.at());
    } else {
      jump(
          new Stmt.Return(
              node.value() == null
                  ? null
                  : lowering.present(
                      frame.method.result(), lowering.value(node.value()), node.at())));
    }
  }

  private Frame.Exit exit(int label) {
    return Objects.requireNonNull(lowering.frame.exits.get(label));
  }

  private void leave(Frame.Exit exit, @Nullable Node value, Position at) {
    if (value != null) {
      Value result = lowering.value(value);
      if (exit.slot() != null) {
        exit.slot().write(result, at);
      }
    }
    jump(new Stmt.Break(exit.label()));
  }
}
