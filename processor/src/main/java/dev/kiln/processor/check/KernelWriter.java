package dev.kiln.processor.check;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Updates;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the statements of one kernel and of its helpers. */
final class KernelWriter {
  private final Code code = new Code();
  private final Tables tables = new Tables();
  private final Values values = new Values(code, tables);
  private final Map<Stmt, Code.Target> targets = new HashMap<>();
  private final Kernel kernel;
  private final int result;

  /** The helper that is being written, if it is not the kernel itself. */
  private Values.@Nullable Routine routine;

  KernelWriter(Kernel kernel) {
    this.kernel = kernel;
    result = kernel.reducer() == null ? -1 : tables.result(kernel.reducer().type());
  }

  /** The first instruction leads to the body, and the second to what a launch does once. */
  void writeTo(StringBuilder text) {
    var body = new Code.Target();
    var setup = new Code.Target();
    code.add("jump", body);
    code.add("jump", setup);
    helpersOf(kernel.body());
    routine = null;
    code.place(body);
    write(kernel.body());
    code.add("end");
    code.place(setup);
    for (Memory memory : tables.declared()) {
      code.scoped(() -> code.add("allocate", tables.memory(memory), values.all(memory.shape())));
    }
    code.add("end");
    tables.writeTo(text);
    code.writeTo(text);
  }

  private void helpersOf(List<Stmt> body) {
    for (Expr value : Walk.expressions(body)) {
      if (value instanceof Expr.Call call && !values.routines.containsKey(call.helper())) {
        helpersOf(call.helper().body());
        helper(call.helper());
      }
    }
  }

  private void helper(Helper helper) {
    List<String> parameters = new ArrayList<>();
    helper.parameters().forEach(parameter -> parameters.addAll(code.declare(parameter)));
    var own =
        new Values.Routine(
            new Code.Target(), code.register(), parameters, code.registers(helper.result()));
    routine = own;
    values.routines.put(helper, own);
    code.place(own.entry());
    write(helper.body());
    code.reserveAll();
  }

  private void write(List<Stmt> body) {
    code.scoped(() -> body.forEach(this::declareAndWrite));
  }

  private void declareAndWrite(Stmt statement) {
    if (statement instanceof Stmt.Declare declare) {
      List<String> own = code.declare(declare.variable());
      declare.expressions().forEach(value -> values.assign(own, value));
    } else {
      code.scoped(() -> statement(statement));
    }
  }

  private void statement(Stmt statement) {
    if (statement instanceof Stmt.Assign assign) {
      values.assign(code.find(assign.variable()), assign.value());
    } else if (statement instanceof Stmt.Store store) {
      List<String> leaves = values.of(store.value());
      int place = tables.place(store.origin().trail());
      code.add("store", tables.memory(store.memory()), place, values.one(store.index()), leaves);
    } else if (statement instanceof Stmt.Atomic atomic) {
      atomic(atomic);
    } else if (statement instanceof Stmt.Effect effect) {
      values.image((Expr.Intrinsic) effect.call(), List.of());
    } else if (statement instanceof Stmt.Evaluate evaluate) {
      values.of(evaluate.value());
    } else if (statement instanceof Stmt.If branch) {
      branch(branch);
    } else if (statement instanceof Stmt.Loop loop) {
      loop(loop);
    } else if (statement instanceof Stmt.Block block) {
      write(block.body());
      arrive(new Stmt.Break(block.label()));
    } else if (statement instanceof Stmt.Return leave) {
      leave(leave.value());
    } else if (statement instanceof Stmt.Barrier barrier) {
      code.add(barrier.orders() ? "barrier" : "meet", tables.place(barrier.trail()));
    } else if (statement instanceof Stmt.Exchange exchange) {
      exchange(exchange);
    } else if (statement instanceof Stmt.Fault fault) {
      code.add(
          "fault",
          fault.site().number(),
          values.one(Build.convert(Primitive.INT, fault.first())),
          values.one(Build.convert(Primitive.INT, fault.second())));
    } else if (statement.isJump()) {
      code.add("jump", target(statement));
    } else {
      throw new IllegalArgumentException("Only a plan has " + statement);
    }
  }

  private void branch(Stmt.If branch) {
    if (branch.otherwise().isEmpty()) {
      var end = new Code.Target();
      values.jump(branch.test(), false, end);
      write(branch.then());
      code.place(end);
    } else {
      values.choose(branch.test(), () -> write(branch.then()), () -> write(branch.otherwise()));
    }
  }

  private void loop(Stmt.Loop loop) {
    var top = new Code.Target();
    code.place(top);
    loop.head().forEach(this::declareAndWrite);
    values.jump(loop.test(), false, target(new Stmt.Break(loop.label())));
    write(loop.body());
    arrive(new Stmt.Continue(loop.label()));
    write(loop.step());
    code.add("jump", top);
    arrive(new Stmt.Break(loop.label()));
  }

  private void leave(@Nullable Expr value) {
    Values.Routine own = routine;
    if (own != null) {
      if (value != null) {
        values.assign(own.result(), value);
      }
      code.add("back", own.back());
      return;
    }
    if (value != null) {
      List<String> present = value.type() instanceof RecordType ? List.of("#1") : List.of();
      code.add("store", result, -1, "#0", values.of(value), present);
    }
    code.add("end");
  }

  /** One item runs at a time, so nothing comes between the two halves. */
  private void atomic(Stmt.Atomic atomic) {
    var operand = new Variable("operand", atomic.memory().element(), false);
    var old = new Variable("old", atomic.memory().element(), false);
    List<String> operands = values.all(atomic.operands());
    String index = values.one(atomic.index());
    int memory = tables.memory(atomic.memory());
    int place = tables.place(atomic.origin().trail());
    List<String> before = code.declare(old);
    if (atomic.result() != null || !atomic.operation().equals("exchange")) {
      code.add("peek", memory, place, index, before);
    }
    String updated = code.declare(operand).get(0);
    code.move(updated, operands.get(operands.size() - 1));
    if (operands.size() == 1) {
      values.assign(List.of(updated), Updates.of(atomic.operation(), old.get(), operand.get()));
    } else {
      // compareAndExchange goes by bits, also for floats.
      String same = code.register();
      var end = new Code.Target();
      code.add("eq", same, before, operands.get(0));
      code.add("if", end, same);
      code.move(updated, before.get(0));
      code.place(end);
    }
    code.add("update", memory, place, index, updated);
    if (atomic.result() != null) {
      code.move(code.find(atomic.result()), before);
    }
  }

  private void exchange(Stmt.Exchange exchange) {
    Variable taken = exchange.result();
    code.add(
        taken == null ? "subbarrier" : exchange.kind().name().toLowerCase(Locale.ROOT),
        tables.place(exchange.trail()),
        taken == null ? List.of() : code.find(taken),
        values.all(exchange.operands()));
  }

  private Code.Target target(Stmt jump) {
    return targets.computeIfAbsent(jump, unused -> new Code.Target());
  }

  /** An unrolled loop has the same labels again, so a target is forgotten once it is placed. */
  private void arrive(Stmt jump) {
    code.place(target(jump));
    targets.remove(jump);
  }
}
