package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/** Writes the method that takes one group through its regions. */
final class StepWriter {
  private final Code code;
  private final Fields fields;
  private final Map<Stmt, Label> targets = new HashMap<>();

  StepWriter(Code code, Fields fields) {
    this.code = code;
    this.fields = fields;
  }

  void write(List<Step> steps) {
    steps.forEach(this::step);
    land(new Stmt.Return(null));
    code.op(Opcodes.RETURN);
  }

  private void step(Step step) {
    if (step instanceof Step.Run run) {
      code.self();
      code.call("region" + run.region(), "()V");
    } else if (step instanceof Step.If branch) {
      var other = new Label();
      var end = new Label();
      unless(branch.test(), other);
      branch.then().forEach(this::step);
      code.jump(Opcodes.GOTO, end);
      code.place(other);
      branch.otherwise().forEach(this::step);
      code.place(end);
    } else if (step instanceof Step.Loop loop) {
      var top = new Label();
      code.place(top);
      loop.head().forEach(this::step);
      unless(loop.test(), target(new Stmt.Break(loop.label())));
      loop.body().forEach(this::step);
      land(new Stmt.Continue(loop.label()));
      loop.step().forEach(this::step);
      code.jump(Opcodes.GOTO, top);
      land(new Stmt.Break(loop.label()));
    } else if (step instanceof Step.Block block) {
      block.body().forEach(this::step);
      land(new Stmt.Break(block.label()));
    } else {
      code.jump(Opcodes.GOTO, target(((Step.Jump) step).jump()));
    }
  }

  private void unless(Variable test, Label target) {
    code.get(fields.of(test).get(0));
    code.jump(Opcodes.IFEQ, target);
  }

  private Label target(Stmt jump) {
    return targets.computeIfAbsent(jump, unused -> new Label());
  }

  private void land(Stmt jump) {
    code.place(target(jump));
    targets.remove(jump);
  }
}
