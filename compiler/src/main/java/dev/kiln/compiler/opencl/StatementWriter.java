package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Exchanges;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the statements of one function. */
final class StatementWriter implements Stmt.Visitor {
  /** Drivers' compilers take only 256 open braces, so what lies deeper is printed with jumps. */
  private static final int DEEPEST = 64;

  private final SourceFile file;
  private final Names names;
  private final ExpressionWriter expressions;
  private final String fences;
  private final StringBuilder out;
  private final Deque<Loop> loops = new ArrayDeque<>();

  /** The C labels that jumps have asked for, and that are still to be placed. */
  private final Map<Stmt, String> targets = new HashMap<>();

  private int depth = 1;

  /** The open {@code else if}s, which a compiler parses as nested statements. */
  private int chained;

  /** Whether a CPU runs the kernel in rounds, so that no barrier may be inside a function. */
  private boolean inRounds;

  /** A C loop; its continue runs the step only if that is in its header. */
  private record Loop(Label label, boolean stepInHeader) {}

  StatementWriter(
      SourceFile file,
      Names names,
      ExpressionWriter expressions,
      String fences,
      StringBuilder out) {
    this.file = file;
    this.names = names;
    this.expressions = expressions;
    this.fences = fences;
    this.out = out;
  }

  void line(String text) {
    out.append("  ".repeat(depth)).append(text).append('\n');
  }

  /** The body of a kernel. One that starts by ending a round runs in rounds. */
  void writeKernel(List<Stmt> body) {
    inRounds = !body.isEmpty() && body.get(0) instanceof Stmt.Barrier first && first.endsRound();
    if (inRounds) {
      line(file.support.roundBarrier() + "_BEGIN;");
      write(body.subList(1, body.size()));
      line(file.support.roundBarrier() + "_END(" + fences + ");");
    } else {
      write(body);
    }
  }

  void write(List<Stmt> body) {
    Map<Variable, Integer> lastUses = null;
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i);
      if (statement instanceof Stmt.Declare first
          && i + 1 < body.size()
          && body.get(i + 1) instanceof Stmt.Loop loop
          && !isTooDeep()
          && hasHeader(loop)
          && Walk.assigned(loop.step()).contains(first.variable())) {
        // The declaration belongs in the loop's header, unless later code uses the variable.
        lastUses = lastUses == null ? lastUses(body) : lastUses;
        if (lastUses.getOrDefault(first.variable(), 0) <= i + 1) {
          loop(simple(first), loop);
          i++;
          continue;
        }
      }
      write(statement);
    }
  }

  /** For each variable, the position of the last statement that reads or assigns it. */
  private static Map<Variable, Integer> lastUses(List<Stmt> body) {
    Map<Variable, Integer> last = new HashMap<>();
    for (int i = 0; i < body.size(); i++) {
      List<Stmt> one = body.subList(i, i + 1);
      for (Variable variable : Walk.assigned(one)) {
        last.put(variable, i);
      }
      for (Expr expression : Walk.expressions(one)) {
        if (expression instanceof Expr.Get get) {
          last.put(get.variable(), i);
        }
      }
    }
    return last;
  }

  private void write(Stmt statement) {
    statement.accept(this);
  }

  @Override
  public void visit(Stmt.If branch) {
    if (isTooDeep() && !isGuard(branch)) {
      flatBranch(branch);
    } else {
      branch("if", branch);
    }
  }

  @Override
  public void visit(Stmt.Loop loop) {
    if (isTooDeep()) {
      flatLoop(loop);
    } else {
      loop("", loop);
    }
  }

  @Override
  public void visit(Stmt.Block block) {
    write(block.body());
    place(new Stmt.Break(block.label()));
  }

  @Override
  public void visit(Stmt.Exchange exchange) {
    if (inRounds) {
      line("#ifdef " + file.support.roundBarrier() + "_IN_ROUNDS");
      write(Exchanges.inLocalMemory(List.of(exchange)));
      line("#else");
    }
    file.support.barrier(); // A device without subgroups exchanges between barriers.
    statement(new SubgroupSupport(file).call(exchange, expressions, fences));
    if (inRounds) {
      line("#endif");
    }
  }

  private void nested(Runnable contents) {

    depth++;
    contents.run();
    depth--;
  }

  private void branch(String keyword, Stmt.If branch) {
    String start = keyword + " (" + expressions.text(branch.test()) + ") ";
    if (keyword.equals("if") && isGuard(branch)) {
      line(start + simple(branch.then().get(0)) + ";");
      return;
    }
    line(start + "{");
    nested(() -> write(branch.then()));
    if (branch.otherwise().size() == 1
        && branch.otherwise().get(0) instanceof Stmt.If next
        && !isTooDeep()) {
      chained++;
      branch("} else if", next);
      chained--;
      return;
    } else if (!branch.otherwise().isEmpty()) {
      line("} else {");
      nested(() -> write(branch.otherwise()));
    }
    line("}");
  }

  private boolean isTooDeep() {
    return depth + chained > DEEPEST;
  }

  private static boolean isGuard(Stmt.If branch) {
    return branch.otherwise().isEmpty()
        && branch.then().size() == 1
        && branch.then().get(0).isJump();
  }

  private void flatBranch(Stmt.If branch) {
    Stmt skip = new Stmt.Break(new Label("then"));
    Stmt end = new Stmt.Break(new Label("if"));
    write(Build.when(Build.invert(branch.test()), skip));
    write(branch.then());
    write(branch.otherwise().isEmpty() ? List.of() : List.of(end));
    place(skip);
    write(branch.otherwise());
    place(end);
  }

  private void flatLoop(Stmt.Loop loop) {
    String start = names.fresh(loop.label().name() + "_start");
    line(start + ":;");
    write(loop.head());
    write(Build.when(Build.invert(loop.test()), new Stmt.Break(loop.label())));
    write(loop.body());
    place(new Stmt.Continue(loop.label()));
    write(loop.step());
    line("goto " + start + ";");
    place(new Stmt.Break(loop.label()));
  }

  private static boolean hasHeader(Stmt.Loop loop) {
    return loop.head().isEmpty()
        && loop.step().stream().allMatch(s -> s instanceof Stmt.Assign || s instanceof Stmt.Store);
  }

  private void loop(String start, Stmt.Loop loop) {
    boolean header = hasHeader(loop);
    boolean testInHeader = loop.head().isEmpty();
    String test = testInHeader ? expressions.text(loop.test()) : "true";
    if (loop.unroll() != 0) {
      // With any count but a power of two, NVIDIA may leave out the loop for the remaining turns.
      int times =
          loop.unroll() == Stmt.Loop.WHOLE ? loop.unroll() : Integer.highestOneBit(loop.unroll());
      line(loop.overlapsTurns() ? file.support.unroll(times) : "#pragma unroll");
    }
    line(
        header && !loop.step().isEmpty()
            ? "for ("
                + start
                + "; "
                + test
                + "; "
                + loop.step().stream().map(this::simple).collect(Collectors.joining(", "))
                + ") {"
            : "while (" + test + ") {");
    boolean joins =
        !inRounds
            && Walk.has(loop.body(), Stmt.Barrier.class)
            && !(loop.body().get(loop.body().size() - 1) instanceof Stmt.Barrier);
    loops.push(new Loop(loop.label(), !joins && (header || loop.step().isEmpty())));
    nested(
        () -> {
          write(loop.head());
          if (!testInHeader && !loop.test().equals(Build.TRUE)) {
            write(Build.when(Build.invert(loop.test()), new Stmt.Break(loop.label())));
          }
          write(loop.body());
          place(new Stmt.Continue(loop.label()));
          write(header ? List.of() : loop.step());
          if (joins) {
            statement(file.support.endOfTurn() + "()");
          }
        });
    loops.pop();
    line("}");
    place(new Stmt.Break(loop.label()));
  }

  private void place(Stmt jump) {
    String target = targets.remove(jump);
    if (target != null) {
      line(target + ":;");
    }
  }

  /** The text of a statement of one line, without its semicolon. */
  private String simple(Stmt statement) {
    int start = out.length();
    write(statement);
    String text = out.substring(start, out.lastIndexOf(";")).strip();
    out.setLength(start);
    return text;
  }

  private void statement(String text) {
    line(text + ";");
  }

  @Override
  public void visit(Stmt.Declare declare) {
    String value = declare.value() == null ? "" : " = " + expressions.text(declare.value());
    statement(
        file.types.of(declare.variable().type())
            + " "
            + expressions.name(declare.variable())
            + value);
    if (declare.value() != null) {
      expressions.merges.noteValue(declare.variable(), declare.value());
    }
  }

  @Override
  public void visit(Stmt.Assign assign) {
    statement(assignment(assign.variable().get(), assign.value()));
    expressions.merges.noteValue(assign.variable(), assign.value());
  }

  @Override
  public void visit(Stmt.Store store) {
    statement(store(store));
  }

  @Override
  public void visit(Stmt.Effect effect) {
    statement(expressions.text(effect.call()));
  }

  @Override
  public void visit(Stmt.Break jump) {
    Loop inner = loops.peek();
    statement(
        inner != null && inner.label().equals(jump.label())
            ? "break"
            : jumpTo(jump, jump.label().name() + "_done"));
  }

  @Override
  public void visit(Stmt.Continue jump) {
    Loop inner = loops.peek();
    statement(
        inner != null && inner.label().equals(jump.label()) && inner.stepInHeader()
            ? "continue"
            : jumpTo(jump, jump.label().name() + "_next"));
  }

  @Override
  public void visit(Stmt.Return end) {
    statement(end.value() == null ? "return" : "return " + expressions.text(end.value()));
  }

  @Override
  public void visit(Stmt.Barrier barrier) {
    String name = inRounds ? file.support.roundBarrier() : file.support.barrier();
    statement(name + (barrier.endsRound() ? "_ON_CPU" : "") + "(" + fences + ")");
  }

  @Override
  public void visit(Stmt.Atomic atomic) {
    Memory memory = atomic.memory();
    Code address = expressions.address(memory, atomic.index());
    if (!atomic.path().isEmpty()) {
      // By bytes, because a lane of a vector has no address.
      int offset = 0;
      Type part = memory.element();
      for (int position : atomic.path()) {
        offset += ((RecordType) part).offset(position);
        part = ((RecordType) part).components().get(position).type();
      }
      String space = CTypes.space(memory);
      address =
          Code.infix(
                  address.cast(space + " char *"),
                  Operator.ADD,
                  expressions.code(Build.integer(offset)))
              .cast(space + " " + file.types.of(part) + " *");
    }
    var numbers =
        new Memory(
            memory.number(),
            memory.name(),
            atomic.type(),
            memory.space(),
            memory.input(),
            memory.shape());
    List<Code> arguments =
        Stream.concat(Stream.of(address), atomic.operands().stream().map(expressions::code))
            .toList();
    statement(
        (atomic.result() == null ? "" : expressions.name(atomic.result()) + " = ")
            + Code.call(file.support.atomic(atomic.operation(), numbers), arguments).text());
  }

  @Override
  public void visit(Stmt.Instruction instruction) {
    statement(new MatrixSupport(file, instruction).call(expressions));
  }

  @Override
  public void visit(Stmt.Report report) {
    List<String> values = report.expressions().stream().map(expressions::text).toList();
    String flag = FunctionWriter.fault(names);
    String start = "(" + flag + ", " + report.site().number() + ", ";
    if (values.size() == 5) {
      statement(file.support.fault() + start + String.join(", ", values) + ")");
      if (report.site().message() == Site.Message.MEETING) {
        // An earlier fault may have come from the stale value, so the meeting takes its place.
        statement("atomic_xchg(" + flag + ", " + (report.site().number() + 1) + ")");
      }
      return;
    }
    line(
        "if ("
            + file.support.firstFault()
            + start
            + String.join(", ", values.subList(0, 3))
            + ")) {");
    depth++;
    for (int i = 3; i < values.size(); i++) {
      statement(flag + "[" + (i + 1) + "] = " + values.get(i));
    }
    depth--;
    line("}");
  }

  @Override
  public void visit(Stmt.Evaluate evaluate) {
    throw new IllegalArgumentException("Not planned: " + evaluate);
  }

  @Override
  public void visit(Stmt.Fault fault) {
    throw new IllegalArgumentException("Not planned: " + fault);
  }

  private String jumpTo(Stmt jump, String wanted) {
    return "goto " + targets.computeIfAbsent(jump, unused -> names.fresh(wanted));
  }

  private String store(Stmt.Store store) {
    Type type = store.value().type();
    if (!ExpressionWriter.isVector(store.memory(), type)) {
      return assignment(Build.load(store.memory(), store.index()), store.value());
    }
    String value = expressions.text(store.value());
    if (store.alignment() > 1 && store.alignment() < ExpressionWriter.lanes(type)) {
      return Code.call(
              new Pieces(file, store.memory(), type, store.alignment()).store(),
              List.of(
                  expressions.address(store.memory(), store.index()),
                  expressions.code(store.value())))
          .text();
    }
    return store.alignment() > 1
        ? expressions.vector(store.memory(), store.index(), type, "").text() + " = " + value
        : "vstore"
            + ExpressionWriter.lanes(type)
            + "("
            + value
            + ", 0, "
            + expressions.address(store.memory(), store.index()).text()
            + ")";
  }

  private String assignment(Expr target, Expr value) {
    String place = expressions.text(target);
    if (value instanceof Expr.Binary binary
        && binary.left().equals(target)
        && binary.type() instanceof Primitive
        && !ExpressionWriter.wraps(binary)
        && !expressions.merges.includes(binary)) {
      Operator operator = binary.operator();
      if ((operator == Operator.ADD || operator == Operator.SUBTRACT)
          && binary.right().equals(Build.ONE)) {
        return place + operator.symbol().repeat(2);
      } else if (Set.of(
              Operator.ADD,
              Operator.SUBTRACT,
              Operator.MULTIPLY,
              Operator.AND,
              Operator.OR,
              Operator.XOR)
          .contains(operator)) {
        return place + " " + operator.symbol() + "= " + expressions.code(binary.right()).text();
      }
    }
    return place + " = " + expressions.text(value);
  }
}
