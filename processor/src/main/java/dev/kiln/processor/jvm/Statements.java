package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/** Writes the statements of a region or a helper. */
final class Statements implements Stmt.Visitor {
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
    code.scoped(() -> statement.accept(this));
  }

  @Override
  public void visit(Stmt.Declare declare) {
    declare.expressions().forEach(value -> values.assign(code.find(declare.variable()), value));
  }

  @Override
  public void visit(Stmt.Assign assign) {
    values.assign(code.find(assign.variable()), assign.value());
  }

  @Override
  public void visit(Stmt.Store store) {
    values.elements.store(store);
  }

  @Override
  public void visit(Stmt.Atomic atomic) {
    values.elements.atomic(atomic);
  }

  @Override
  public void visit(Stmt.Effect effect) {
    throw notInRegion(effect);
  }

  @Override
  public void visit(Stmt.Evaluate evaluate) {
    values.leaves(evaluate.value());
  }

  @Override
  public void visit(Stmt.If branch) {
    values.choose(branch.test(), () -> write(branch.then()), () -> write(branch.otherwise()));
  }

  @Override
  public void visit(Stmt.Loop loop) {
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

  @Override
  public void visit(Stmt.Block block) {
    write(block.body());
    code.place(target(new Stmt.Break(block.label())));
    targets.remove(new Stmt.Break(block.label()));
  }

  @Override
  public void visit(Stmt.Break jump) {
    code.jump(Opcodes.GOTO, target(jump));
  }

  @Override
  public void visit(Stmt.Continue jump) {
    code.jump(Opcodes.GOTO, target(jump));
  }

  @Override
  public void visit(Stmt.Return end) {
    returns.accept(end);
  }

  @Override
  public void visit(Stmt.Barrier barrier) {
    throw notInRegion(barrier);
  }

  @Override
  public void visit(Stmt.Exchange exchange) {
    throw notInRegion(exchange);
  }

  @Override
  public void visit(Stmt.Instruction instruction) {
    throw new IllegalArgumentException("Planned already: " + instruction);
  }

  @Override
  public void visit(Stmt.Fault fault) {
    List<Expr> words = fault.expressions();
    code.integer(words.size());
    code.out.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_INT);
    Code.Slot array = code.hold("[I");
    for (int i = 0; i < words.size(); i++) {
      code.load(array);
      code.integer(i);
      values.push(words.get(i));
      code.op(Opcodes.IASTORE);
    }
    code.self();
    code.integer(fault.site().number());
    code.load(values.faults.item);
    code.load(array);
    code.call("fault", "(II[I)Ljava/lang/RuntimeException;");
    code.op(Opcodes.ATHROW);
  }

  @Override
  public void visit(Stmt.Report report) {
    throw notInRegion(report);
  }

  private static IllegalArgumentException notInRegion(Stmt statement) {
    return new IllegalArgumentException("Not a statement of a region: " + statement);
  }

  private Label target(Stmt jump) {
    return targets.computeIfAbsent(jump, unused -> new Label());
  }
}
