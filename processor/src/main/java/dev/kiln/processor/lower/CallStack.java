package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.pass.Continuations;
import dev.kiln.processor.pass.Resumable;
import dev.kiln.processor.pass.StackFrame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Gives the loops of recursive methods their calls, once the kernel is whole and tidy. A tail call
 * just starts the next iteration. Any other first pushes what it will need again, and its own
 * number. On return, the loop pops that number and skips forward to just after the call.
 */
final class CallStack {
  private static final int DEPTH = 256;

  /** A method that waits for itself in just one place is a loop in disguise, and goes deeper. */
  private static final int LINEAR_DEPTH = 1280;

  private static final int MOST_WORDS = Memory.MOST_PRIVATE_BYTES / Integer.BYTES;

  private final Lowering lowering;
  private final Map<Label, Routine> routines = new HashMap<>();
  private final Map<Stmt, Call> calls = new HashMap<>();
  private final Variable top = new Variable("stack_top", Primitive.INT, true);

  /** Stands for the stack until its size is known. */
  private final Memory unsized =
      new Memory(-2, "stack", Primitive.INT, Memory.Space.PRIVATE, -1, List.of(Build.ONE));

  /** For each call's test, the words that it pushes, or 0 for a tail call. */
  private final Map<Expr, Integer> pushed = new HashMap<>();

  private long words;

  /**
   * A recursive method.
   *
   * @param bodies how many methods have one in its loop
   * @param made its own objects and private memories
   * @param passesOn whether a deeper call can reach one of them
   */
  private record Routine(
      String name, int bodies, Set<Object> made, boolean passesOn, List<Position> trail) {}

  /** The test stands for whether the stack is too full for the call. */
  private record Call(Label loop, Expr isFull) {}

  CallStack(Lowering lowering) {
    this.lowering = lowering;
  }

  void add(
      Label loop,
      String name,
      int bodies,
      Set<Object> made,
      boolean passesOn,
      List<Position> trail) {
    routines.put(loop, new Routine(name, bodies, made, passesOn, trail));
  }

  /** Whether there are loops that have no end before {@link #apply}, which only a kernel gets. */
  boolean isUsed() {
    return !routines.isEmpty();
  }

  /** Whether statements, after {@link #apply}, have a call that is no tail call. */
  boolean isIn(List<Stmt> body) {
    return Walk.assigned(body).contains(top);
  }

  /** Marks a call, whose arguments have been assigned. */
  void call(Label loop, Position at) {
    var call = new Call(loop, new Variable("full", Primitive.BOOLEAN, true).get());
    String message =
        "The calls of "
            + loop.name()
            + "() are more than "
            + DEPTH
            + " deep, or need more than "
            + Memory.MOST_PRIVATE_BYTES / 1024
            + " KiB";
    lowering.out.emit(
        new Stmt.If(
            call.isFull(),
            lowering.branch(
                () -> lowering.fault(lowering.site("java.lang.StackOverflowError", message, at))),
            List.of()));
    var mark = new Stmt.Effect(Build.integer(calls.size()));
    calls.put(mark, call);
    pushed.put(call.isFull(), 0);
    lowering.out.emit(mark);
  }

  List<Stmt> apply(List<Stmt> body) {
    if (!isUsed()) {
      return body;
    }
    List<Stmt> done =
        Walk.rewrite(
            body,
            statement ->
                statement instanceof Stmt.Loop loop && routines.containsKey(loop.label())
                    ? new Rewriting(loop).statements()
                    : List.of(statement));
    int size = (int) Math.min(words, MOST_WORDS);
    Memory stack =
        lowering.scope.declare(
            lowering.key(unsized),
            "stack",
            Primitive.INT,
            Memory.Space.PRIVATE,
            List.of(Build.integer(size)));
    done =
        Walk.rewriteExpressions(
            done,
            e -> {
              Integer more = e instanceof Expr.Get ? pushed.get(e) : null;
              return more != null
                  ? (more == 0
                      ? Build.FALSE
                      : Build.binary(Operator.GREATER, top.get(), Build.integer(size - more)))
                  : e instanceof Expr.Load load && load.memory().equals(unsized)
                      ? Build.load(stack, load.index())
                      : e;
            });
    done =
        Walk.rewrite(
            done,
            s ->
                List.of(
                    s instanceof Stmt.Store store && store.memory().equals(unsized)
                        ? Build.store(stack, store.index(), store.value())
                        : s));
    return Tidy.tidy(Walk.concat(List.of(new Stmt.Declare(top, Build.ZERO)), done));
  }

  /** That of one loop, in which any others are already done. */
  private final class Rewriting {
    private final Stmt.Loop loop;
    private final Routine routine;
    private final Variable resume = new Variable("resume", Primitive.INT, true);
    private final Variable base = new Variable("stack_base", Primitive.INT, false);

    private final Map<Stmt, Set<Object>> needed;
    private final Map<Stmt, Integer> numbers = new HashMap<>();

    private final Resumable resumable = new Resumable(resume, numbers, this::call);

    private int largest;

    Rewriting(Stmt.Loop loop) {
      this.loop = loop;
      routine = Objects.requireNonNull(routines.get(loop.label()));
      needed = Continuations.of(loop.body(), this::isCall, routine.made());
      Walk.statements(loop.body()).stream()
          .filter(needed::containsKey)
          .forEach(call -> numbers.put(call, numbers.size() + 1));
    }

    private boolean isCall(Stmt statement) {
      Call call = statement instanceof Stmt.Effect ? calls.get(statement) : null;
      return call != null && call.loop().equals(loop.label());
    }

    List<Stmt> statements() {
      Set<Stmt> exits = Walk.jumpsOut(List.of(loop));
      List<Stmt> body =
          Walk.rewrite(
              loop.body(),
              s ->
                  isCall(s) && !needed.containsKey(s)
                      ? List.of(new Stmt.Continue(loop.label()))
                      : s.isJump() && exits.contains(s) && !needed.isEmpty()
                          ? List.of(new Stmt.Assign(top, base.get()), s)
                          : List.of(s));
      if (needed.isEmpty()) {
        return List.of(loop.with(Walk.concat(body, List.of(new Stmt.Break(loop.label()))), 0));
      } else if (routine.passesOn()) {
        refuse(
            "reach an array or a changing object that its caller has made",
            "Make it once, before the first call, or use a record");
      }
      body =
          Walk.concat(
              resumable.rewrite(body),
              List.of(
                  Build.when(
                      Build.binary(Operator.EQUAL, top.get(), base.get()),
                      new Stmt.Break(loop.label())),
                  move(-1),
                  new Stmt.Assign(resume, word(Build.ZERO))));
      words += (long) largest * (numbers.size() == 1 ? LINEAR_DEPTH : DEPTH * routine.bodies());
      return Walk.concat(
          List.of(new Stmt.Declare(base, top.get()), new Stmt.Declare(resume, Build.ZERO)),
          resumable.declarations(),
          List.of(loop.with(body, 0)));
    }

    private void refuse(String what, String advice) {
      lowering.scope.findings.add(
          new Finding(Problem.RECURSION, List.of(routine.name(), what, advice), routine.trail()));
    }

    private List<Stmt> call(Stmt mark) {
      var frame = new StackFrame(unsized, top);
      for (Object thing : Objects.requireNonNull(needed.get(mark))) {
        if (thing instanceof Variable variable) {
          frame.add(variable);
        } else if (!frame.add((Memory) thing)) {
          refuse(
              "keep an array whose length is not a constant",
              "Make it once, before the first call");
        }
      }
      int size = frame.words() + 1;
      largest = Math.max(largest, size);
      pushed.put(Objects.requireNonNull(calls.get(mark)).isFull(), size);
      Stmt number =
          Build.store(
              unsized,
              Build.offset(top.get(), Build.integer(size - 1)),
              Build.integer(numbers.getOrDefault(mark, 0)));
      return Walk.concat(
          List.of(
              new Stmt.If(
                  resumable.isRunning,
                  Walk.concat(
                      frame.pushes(), List.of(number, move(size), new Stmt.Continue(loop.label()))),
                  List.of()),
              new Stmt.Assign(resume, Build.ZERO),
              move(1 - size)),
          frame.pops());
    }

    private Stmt move(int by) {
      return new Stmt.Assign(
          top,
          Build.plain(
              by < 0 ? Operator.SUBTRACT : Operator.ADD, top.get(), Build.integer(Math.abs(by))));
    }

    private Expr word(Expr offset) {
      return Build.load(unsized, Build.offset(top.get(), offset));
    }
  }
}
