package dev.kiln.runtime.check;

import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Updates;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.runtime.check.MemoryAccess.Kind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Turns the statements of a kernel or of one helper into steps. */
final class Statements implements Stmt.Visitor {
  private final Code code;
  private final Expressions values;
  private final Consumer<Expr> result;
  private final Code.Target end = new Code.Target();
  private final Map<Label, Code.Target> breaks = new HashMap<>();
  private final Map<Label, Code.Target> continues = new HashMap<>();

  private Statements(Code code, Expressions values, Consumer<Expr> result) {
    this.code = code;
    this.values = values;
    this.result = result;
  }

  static Code of(Kernel kernel) {
    var code = new Code();
    var values = new Expressions(code);
    function(code, values, kernel.body(), value -> storeResult(code, values, value));
    code.add((in, s) -> in.stop(null));
    code.place(code.setup);
    for (Memory memory : List.copyOf(code.memories)) {
      if (memory.input() < 0 && !memory.isBuffer()) {
        int number = code.number(memory);
        int[] shape = values.all(memory.shape());
        code.add(
            (in, s) ->
                in.areas.allocate(number, Arrays.stream(shape).map(i -> (int) s[i]).toArray()));
      }
    }
    code.add((in, s) -> in.stop(null));
    return code;
  }

  /** Adds a body. A return hands over its value, and goes on with the step after the body. */
  static void function(Code code, Expressions values, List<Stmt> body, Consumer<Expr> result) {
    var statements = new Statements(code, values, result);
    statements.block(body);
    code.place(statements.end);
  }

  /** An item leaves its part of a reduction in a buffer of one element, which is no input. */
  private static void storeResult(Code code, Expressions values, Expr value) {
    Expr element =
        value.type() instanceof RecordType record
            ? new Expr.Construct(record.nullable(), List.of(value, Build.TRUE))
            : value;
    var memory = new Memory(-1, "result", element.type(), Memory.Space.GLOBAL, -1, List.of());
    code.access(Kind.WRITE, memory, values.one(Build.ZERO), values.of(element), List.of());
  }

  private void block(List<Stmt> body) {
    code.scoped(() -> body.forEach(this::statement));
  }

  private void statement(Stmt statement) {
    if (statement instanceof Stmt.Declare declare) {
      code.declare(declare.variable());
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
    int[] value = values.of(store.value());
    code.access(
        Kind.WRITE, store.memory(), values.one(store.index()), value, store.origin().trail());
  }

  /** One item runs at a time, so nothing comes between the two halves. */
  @Override
  public void visit(Stmt.Atomic atomic) {
    Memory memory = atomic.memory();
    var operand = new Variable("operand", atomic.type(), false);
    var whole = new Variable("old", memory.element(), false);
    Expr old = Build.part(whole.get(), atomic.path());
    int[] operands = values.all(atomic.operands());
    int index = values.one(atomic.index());
    int[] element = code.declare(whole);
    int[] before = values.of(old);
    int[] after = code.declare(operand);
    if (atomic.result() != null || atomic.operation() != AtomicOperation.EXCHANGE) {
      code.access(Kind.PEEK, memory, index, element, atomic.origin().trail());
    }
    if (operands.length == 1) {
      code.move(after, operands);
      values.assign(after, Updates.of(atomic.operation(), old, operand.get()));
    } else {
      // compareAndExchange goes by bits, also for floats.
      code.add(
          (in, s) -> s[after[0]] = s[s[before[0]] == s[operands[0]] ? operands[1] : before[0]]);
    }
    int[] updated =
        Arrays.stream(element).map(slot -> slot == before[0] ? after[0] : slot).toArray();
    code.access(Kind.UPDATE, memory, index, updated, atomic.origin().trail());
    if (atomic.result() != null) {
      code.move(code.find(atomic.result()), before);
    }
  }

  @Override
  public void visit(Stmt.Effect effect) {
    values.of(effect.call());
  }

  @Override
  public void visit(Stmt.Evaluate evaluate) {
    values.of(evaluate.value());
  }

  @Override
  public void visit(Stmt.If branch) {
    values.choose(branch.test(), () -> block(branch.then()), () -> block(branch.otherwise()));
  }

  @Override
  public void visit(Stmt.Loop loop) {
    var top = new Code.Target();
    var step = new Code.Target();
    var past = new Code.Target();
    breaks.put(loop.label(), past);
    continues.put(loop.label(), step);
    code.place(top);
    loop.head().forEach(this::statement);
    values.jump(loop.test(), false, past);
    block(loop.body());
    code.place(step);
    block(loop.step());
    code.add(
        (in, s) -> {
          in.listener.turn();
          in.next = top.step;
        });
    code.place(past);
  }

  @Override
  public void visit(Stmt.Block block) {
    var past = new Code.Target();
    breaks.put(block.label(), past);
    block(block.body());
    code.place(past);
  }

  @Override
  public void visit(Stmt.Break jump) {
    code.jump(Objects.requireNonNull(breaks.get(jump.label())));
  }

  @Override
  public void visit(Stmt.Continue jump) {
    code.jump(Objects.requireNonNull(continues.get(jump.label())));
  }

  @Override
  public void visit(Stmt.Return leave) {
    leave.expressions().forEach(result);
    code.jump(end);
  }

  @Override
  public void visit(Stmt.Barrier barrier) {
    code.meet(
        barrier.orders() ? Meeting.Kind.GROUP_BARRIER : Meeting.Kind.GROUP_SHUFFLE,
        barrier.trail(),
        lanes -> {});
  }

  @Override
  public void visit(Stmt.Exchange exchange) {
    if (exchange.result() == null) {
      code.meet(Meeting.Kind.SUBGROUP_BARRIER, exchange.trail(), lanes -> {});
      return;
    }
    int[] operands = values.all(exchange.operands());
    int[] taken = code.take(exchange.result().type());
    boolean ballot = exchange.kind() == Stmt.Exchange.Kind.BALLOT;
    code.meet(
        Meeting.Kind.SUBGROUP_EXCHANGE,
        exchange.trail(),
        lanes -> {
          int votes = 0;
          for (int lane = 0; lane < lanes.size(); lane++) {
            votes |= (int) lanes.get(lane)[operands[0]] << lane;
          }
          for (long[] own : lanes) {
            own[taken[0]] = ballot ? votes : lanes.get((int) own[operands[1]])[operands[0]];
          }
        });
    code.move(code.find(exchange.result()), taken);
  }

  @Override
  public void visit(Stmt.Instruction instruction) {
    throw new IllegalArgumentException("Planned already: " + instruction);
  }

  @Override
  public void visit(Stmt.Fault fault) {
    int[] words = values.all(fault.expressions());
    Site site = fault.site();
    code.add(
        (in, s) -> {
          throw in.fault(site, Arrays.stream(words).mapToLong(slot -> s[slot]).toArray());
        });
  }

  @Override
  public void visit(Stmt.Report report) {
    int[] words = values.all(report.expressions());
    int site = report.site().number();
    code.add((in, s) -> in.listener.report(site, s, words));
  }
}
