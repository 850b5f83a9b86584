package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.pass.Resumable;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one copy of a large method that a library calls from many places. A method that reads
 * tables or can throw is no C function, and in line, a special function would hold a hundred
 * logarithms.
 *
 * <p>The outermost call of a static method on primitives is a region, which sees none of the
 * kernel's arrays or barriers. It lies in a loop for each shared method. A call leaves the region,
 * the loop runs the method, and its next iteration goes on after the call.
 */
final class Subroutines {
  /** In nodes of the tree: a smaller method costs less than the jumps to it. */
  private static final int LEAST_SIZE = 150;

  /** What the further copies of a method may add to a region before it is shared. */
  private static final int MOST_REPEATED = 1500;

  private final Lowering lowering;
  private final Map<Label, Routine> routines = new HashMap<>();
  private final Map<Stmt, Routine> marks = new HashMap<>();
  private @Nullable Region region;

  private static final class Region {
    final int key;
    final int tries;

    /** How many calls were being lowered when it began. */
    final int depth;

    final Map<MethodRef, Integer> sizes = new HashMap<>();
    final Map<MethodRef, Routine> shared = new HashMap<>();

    /** The shared methods that the code in hand calls. */
    Set<Routine> called = new LinkedHashSet<>();

    Region(int key, int tries, int depth) {
      this.key = key;
      this.tries = tries;
      this.depth = depth;
    }
  }

  /** A shared method, with the frame and the place of its first call. */
  private static final class Routine {
    final Label loop;
    final Method method;
    final List<Variable> parameters;
    final Variable result;
    final Variable resume;
    final Frame caller;
    final Position at;

    Routine(Method method, Frame caller, Position at) {
      this.method = method;
      this.caller = caller;
      this.at = at;
      String name = method.ref().name();
      loop = new Label(name);
      parameters =
          method.parameters().stream()
              .map(each -> new Variable(name + "_" + each.name(), each.type(), true))
              .toList();
      result = new Variable(name + "_result", method.result(), true);
      resume = new Variable(name + "_caller", Primitive.INT, true);
    }
  }

  Subroutines(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Lowers a call, given how many others it is inside and what takes it in line. */
  Value call(Method method, List<Value> arguments, int depth, Position at, Supplier<Value> inline) {
    if (lowering.isFunction
        || !(method.result() instanceof Primitive)
        || !method.parameters().stream().allMatch(each -> each.type() instanceof Primitive)
        || !arguments.stream().allMatch(each -> each instanceof Value.Scalar)) {
      return inline.get();
    }
    EarlierAttempts attempts = lowering.scope.attempts;
    Region current = region;
    if (current == null) {
      int key = lowering.key(List.of("region", at, method.ref()));
      return attempts.unshared.contains(key)
          ? inline.get()
          : open(new Region(key, lowering.exceptions.tries(), depth), method, inline);
    } else if (current.tries != lowering.exceptions.tries()
        || attempts.unshared.contains(method.ref())) {
      return inline.get();
    } else if (attempts.shared.contains(List.of(current.key, method.ref()))) {
      return jump(current, method, arguments, at);
    }
    int before = lowering.nodes;
    Value result = inline.get();
    int size = lowering.nodes - before;
    if (size >= LEAST_SIZE
        && current.sizes.merge(method.ref(), size, Integer::sum) - size > MOST_REPEATED) {
      lowering.scope.relearn |= attempts.shared.add(List.of(current.key, method.ref()));
    }
    return result;
  }

  /**
   * Says that a call goes back to a recursive method at that depth, which may be outside the
   * region.
   */
  void recurs(int depth) {
    if (region != null && depth < region.depth) {
      lowering.scope.relearn |= lowering.scope.attempts.unshared.add(region.key);
    }
  }

  private Value open(Region opened, Method method, Supplier<Value> inline) {
    region = opened;
    Emitter.Captured<Value> root = lowering.out.capture(inline);
    Map<Routine, List<Stmt>> bodies = new LinkedHashMap<>();
    boolean dead = lowering.dead;
    lowering.dead = false;
    lowerCallees(opened, new HashSet<>(), bodies);
    lowering.dead = dead;
    region = null;
    if (bodies.isEmpty()) {
      lowering.out.emitAll(root.statements());
      return root.value();
    }
    var result = new Variable(method.ref().name() + "_result", method.result(), true);
    List<Stmt> code =
        Walk.concat(
            root.statements(),
            List.of(new Stmt.Assign(result, Lowering.as(result.type(), root.value()))));
    List<Routine> order = new ArrayList<>(bodies.keySet());
    for (int i = order.size() - 1; i >= 0; i--) {
      Routine routine = order.get(i);
      routine.parameters.forEach(this::declare);
      declare(routine.result);
      declare(routine.resume);
      Expr isRunning = Build.binary(Operator.EQUAL, routine.resume.get(), Build.ZERO);
      Stmt turn =
          new Stmt.If(
              isRunning,
              Walk.concat(code, List.of(new Stmt.Break(routine.loop))),
              bodies.getOrDefault(routine, List.of()));
      code =
          List.of(new Stmt.Loop(routine.loop, List.of(), Build.TRUE, List.of(turn), List.of(), 0));
    }
    declare(result);
    lowering.out.emitAll(code);
    return root.value() instanceof Value.Scalar
        ? Value.Scalar.of(lowering.out.hold(result.get()))
        : root.value();
  }

  private void declare(Variable variable) {
    lowering.out.emit(new Stmt.Declare(variable, Build.zero(variable.type())));
  }

  /** Adds the bodies of what the code in hand calls, each after those that it calls itself. */
  private void lowerCallees(Region current, Set<Routine> callers, Map<Routine, List<Stmt>> bodies) {
    for (Routine routine : current.called) {
      int findings = lowering.scope.findings.size();
      boolean unfit = callers.contains(routine);
      if (!unfit && !bodies.containsKey(routine)) {
        current.called = new LinkedHashSet<>();
        callers.add(routine);
        List<Stmt> body = lowering.branch(() -> lowerBody(routine));
        unfit = lowering.scope.findings.size() > findings;
        lowerCallees(current, callers, bodies);
        callers.remove(routine);
        bodies.put(routine, body);
      }
      // In line, it can be recursive, and may have what it needs as constants.
      if (unfit) {
        lowering.scope.relearn |= lowering.scope.attempts.unshared.add(routine.method.ref());
      }
    }
  }

  private void lowerBody(Routine routine) {
    Frame frame = lowering.frame;
    lowering.frame = routine.caller;
    List<Value> values = new ArrayList<>(List.of(Value.Token.VOID));
    routine.parameters.forEach(
        each -> values.add(Value.Scalar.of(lowering.out.name(each.name(), each.get()))));
    Value value = lowering.calls.begin(routine.method, values, routine.at);
    lowering.out.emit(new Stmt.Assign(routine.result, Lowering.as(routine.result.type(), value)));
    lowering.frame = frame;
  }

  private Value jump(Region current, Method method, List<Value> arguments, Position at) {
    String name = method.ref().name();
    Routine routine =
        current.shared.computeIfAbsent(
            method.ref(), unused -> new Routine(method, lowering.frame, at));
    routines.put(routine.loop, routine);
    current.called.add(routine);
    for (int i = 0; i < arguments.size(); i++) {
      Variable parameter = routine.parameters.get(i);
      lowering.out.emit(
          new Stmt.Assign(parameter, Lowering.as(parameter.type(), arguments.get(i))));
    }
    // Those of recursive calls count up from 0.
    var mark = new Stmt.Effect(Build.integer(-1 - marks.size()));
    marks.put(mark, routine);
    lowering.out.emit(mark);
    return Value.Scalar.of(lowering.out.name(name, routine.result.get()));
  }

  /** Makes the calls work, once those of recursive methods do. */
  List<Stmt> apply(List<Stmt> body) {
    return (routines.isEmpty() || lowering.scope.relearn)
        ? body
        : Tidy.tidy(
            Walk.rewrite(
                body,
                statement ->
                    statement instanceof Stmt.Loop loop && routines.containsKey(loop.label())
                        ? link(loop, Objects.requireNonNull(routines.get(loop.label())))
                        : List.of(statement)));
  }

  private List<Stmt> link(Stmt.Loop loop, Routine routine) {
    var turn = (Stmt.If) loop.body().get(0);
    var call = new Label("call");
    Variable resume = routine.resume;
    Map<Stmt, Integer> numbers = new HashMap<>();
    for (Stmt.Effect mark : Walk.statements(turn.then(), Stmt.Effect.class)) {
      if (marks.containsKey(mark) && marks.get(mark).loop.equals(loop.label())) {
        numbers.put(mark, numbers.size() + 1);
      }
    }
    var resumable =
        new Resumable(
            resume,
            numbers,
            mark ->
                List.of(
                    Build.when(
                        turn.test(),
                        new Stmt.Assign(resume, Build.integer(numbers.getOrDefault(mark, 0))),
                        new Stmt.Break(call)),
                    new Stmt.Assign(resume, Build.ZERO)));
    Stmt callers = new Stmt.Block(call, resumable.rewrite(turn.then()));
    return Walk.concat(
        resumable.declarations(),
        List.of(loop.with(Walk.concat(List.of(callers), turn.otherwise()), 0)));
  }
}
