package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lowers statements. */
final class Statements {
  private final Lowering lowering;

  Statements(Lowering lowering) {
    this.lowering = lowering;
  }

  void lower(Node node) {
    Emitter out = lowering.out;
    if (node instanceof Node.Block block) {
      block.statements().forEach(this::lower);
    } else if (node instanceof Node.Declare declare) {
      declare(declare);
    } else if (node instanceof Node.Assign assign) {
      lowering.assignments.assign(assign, false);
    } else if (node instanceof Node.Update update) {
      lowering.assignments.update(update, false);
    } else if (node instanceof Node.If branch) {
      Expr test = lowering.scalar(branch.test(), Primitive.BOOLEAN);
      if (branch.test() instanceof Node.Binary which
          && which.left() instanceof Node.Self
          && test instanceof Expr.Literal) {
        // An enum constant runs only its own body, which may call that of another.
        lower(test.equals(Build.TRUE) ? branch.then() : branch.otherwise());
      } else {
        out.emit(new Stmt.If(test, nested(branch.then()), nested(branch.otherwise())));
      }
    } else if (node instanceof Node.Loop loop) {
      loop(loop);
    } else if (node instanceof Node.Labelled labelled) {
      var label = new Label(labelled.name());
      lowering.frame.exits.put(labelled.label(), new Frame.Exit(label, null));
      out.emit(new Stmt.Block(label, nested(labelled.body())));
    } else if (node instanceof Node.Break jump) {
      leave(exit(jump.label()), jump.value(), jump.at());
    } else if (node instanceof Node.Continue jump) {
      out.emit(new Stmt.Continue(exit(jump.label()).label()));
    } else if (node instanceof Node.Return end) {
      end(end);
    } else if (node instanceof Node.Throw thrown) {
      Site site =
          thrown.message() == null
              ? lowering.site(thrown.exception(), Site.Message.NONE, thrown.at())
              : lowering.site(thrown.exception(), thrown.message(), thrown.at());
      out.emit(new Stmt.Fault(site, Build.ZERO, Build.ZERO));
    } else {
      lowering.discard(lowering.value(node));
    }
  }

  List<Stmt> nested(Node node) {
    return lowering.out.statements(() -> lower(node));
  }

  private void declare(Node.Declare node) {
    Local local = node.local();
    if (node.value() == null) {
      lowering.frame.slots.put(
          local.number(), Slot.declare(lowering, local.name(), local.type(), true));
      return;
    }
    if (local.type() instanceof ArrayType) {
      lowering.allocations.nameNext(local.name());
    }
    Value value = lowering.value(node.value());
    lowering.allocations.nameNext("array");
    lowering.bind(lowering.frame, local, value, false, node.at());
  }

  private void loop(Node.Loop node) {
    var label = new Label("loop");
    lowering.frame.exits.put(node.label(), new Frame.Exit(label, null));
    lowering.loops.push(label);
    Supplier<Emitter.Captured<Expr>> condition =
        () -> lowering.out.capture(() -> lowering.scalar(node.test(), Primitive.BOOLEAN));
    if (node.testFirst()) {
      Emitter.Captured<Expr> test = condition.get();
      // If the condition always throws, tidying drops the variables that its value reads.
      boolean tested = Walk.fallsThrough(Tidy.tidy(test.statements()));
      lowering.out.emit(
          new Stmt.Loop(
              label,
              test.statements(),
              tested ? test.value() : Build.FALSE,
              nested(node.body()),
              nested(node.step()),
              node.unroll()));
    } else {
      List<Stmt> body = nested(node.body());
      Emitter.Captured<Expr> test = condition.get();
      List<Stmt> step =
          Walk.concat(
              test.statements(),
              List.of(Build.when(Build.invert(test.value()), new Stmt.Break(label))));
      lowering.out.emit(new Stmt.Loop(label, List.of(), Build.TRUE, body, step, 0));
    }
    lowering.loops.pop();
  }

  private void end(Node.Return node) {
    Frame frame = lowering.frame;
    if (frame.result != null) {
      leave(frame.result, node.value(), node.at());
    } else {
      lowering.out.emit(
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
    lowering.out.emit(new Stmt.Break(exit.label()));
  }
}
