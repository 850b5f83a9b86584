package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/** Writes the statements of a region or a helper. */
final class Statements {
  private final Values values;
  private final Code code;
  private final Set<Variable> placed;
  private final Consumer<Stmt.Return> returns;
  private final Map<Stmt, Label> targets = new HashMap<>();

  /** Variables that are placed have their slots already, even if they are declared here. */
  Statements(Values values, Set<Variable> placed, Consumer<Stmt.Return> returns) {
    this.values = values;
    this.placed = placed;
    this.returns = returns;
    code = values.code;
  }

  void write(List<Stmt> body) {
    code.scoped(() -> body.forEach(this::declareAndWrite));
  }

  private void declareAndWrite(Stmt statement) {
    if (statement instanceof Stmt.Declare declare && !placed.contains(declare.variable())) {
      List<Code.Slot> slots = code.slots(declare.variable().type());
      code.name(declare.variable(), slots);
      if (declare.value() == null) {
        // The verifier knows less than javac about which paths assign it.
        slots.forEach(code::clear);
      }
    }
    code.scoped(() -> statement(statement));
  }

  private void statement(Stmt statement) {
    if (statement instanceof Stmt.Declare declare) {
      declare.expressions().forEach(value -> values.assign(code.find(declare.variable()), value));
    } else if (statement instanceof Stmt.Assign assign) {
      values.assign(code.find(assign.variable()), assign.value());
    } else if (statement instanceof Stmt.Store store) {
      values.elements.store(store);
    } else if (statement instanceof Stmt.Atomic atomic) {
      values.elements.atomic(atomic);
    } else if (statement instanceof Stmt.Evaluate evaluate) {
      values.leaves(evaluate.value());
    } else if (statement instanceof Stmt.If branch) {
      values.choose(branch.test(), () -> write(branch.then()), () -> write(branch.otherwise()));
    } else if (statement instanceof Stmt.Loop loop) {
      loop(loop);
    } else if (statement instanceof Stmt.Block block) {
      write(block.body());
      code.place(target(new Stmt.Break(block.label())));
      targets.remove(new Stmt.Break(block.label()));
    } else if (statement instanceof Stmt.Return leave) {
      returns.accept(leave);
    } else if (statement instanceof Stmt.Fault fault) {
      values.push(Build.convert(Primitive.INT, fault.first()));
      values.push(Build.convert(Primitive.INT, fault.second()));
      code.store(values.faults.second);
      code.store(values.faults.first);
      code.jump(Opcodes.GOTO, values.faults.at(fault.site()));
    } else if (statement.isJump()) {
      code.jump(Opcodes.GOTO, target(statement));
    } else {
      throw new IllegalArgumentException("Not a statement of a region: " + statement);
    }
  }

  private void loop(Stmt.Loop loop) {
    Stmt leave = new Stmt.Break(loop.label());
    Stmt next = new Stmt.Continue(loop.label());
    var top = new Label();
    code.place(top);
    loop.head().forEach(this::declareAndWrite);
    values.jump(loop.test(), false, target(leave));
    write(loop.body());
    code.place(target(next));
    write(loop.step());
    code.jump(Opcodes.GOTO, top);
    code.place(target(leave));
    targets.remove(leave);
    targets.remove(next);
  }

  private Label target(Stmt jump) {
    return targets.computeIfAbsent(jump, unused -> new Label());
  }
}
