package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.pass.CaughtChecks;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers throw and try. Each throw is first a fault, and a try statement turns the faults in its
 * body that it catches into jumps, so no exception ever exists on a device.
 */
final class Exceptions {
  private static final String THROWABLE = "java.lang.Throwable";

  private final Lowering lowering;

  /** What each throw statement throws, in terms of the variables where its fault stands. */
  private final Map<Site, Deferred> thrown = new HashMap<>();

  private final Set<Site> limits = new HashSet<>();

  /** For each fault that stands for throwing what a slot holds, that slot. */
  private final Map<Site, Slot> passedOn = new HashMap<>();

  /** The slot of the innermost {@link #contain}, and how often any such slot has been used. */
  private @Nullable Slot carrier;

  private int carried;

  /** The classes that each try statement round the code in hand acts on. */
  private final Deque<List<String>> tries = new ArrayDeque<>();

  /** The steps that were left to the host for a throw, and that no throw has yet taken. */
  private List<Recipe> unthrown = new ArrayList<>();

  /** The place of the {@code new} in the latest {@code throw new}. */
  private @Nullable Position throwing;

  Exceptions(Lowering lowering) {
    this.lowering = lowering;
  }

  /** How many try statements it is in. */
  int tries() {
    return tries.size();
  }

  /** Says that a check is of one of Kiln's limits. */
  Expr uncatchable(Expr.Checked check) {
    uncatchable(check.site());
    return check;
  }

  Site uncatchable(Site site) {
    limits.add(site);
    return site;
  }

  boolean isInTry() {
    return !tries.isEmpty();
  }

  /**
   * Whether a try statement may act on an exception of the JDK's that is an instance of a class.
   */
  boolean maySee(String exception) {
    return tries.stream()
        .flatMap(List::stream)
        .anyMatch(
            type ->
                lowering.hierarchy.isSubtype(exception, type)
                    || (Deferred.isJdk(type) && lowering.hierarchy.isSubtype(type, exception)));
  }

  /**
   * Lowers a block. Its statements that can only lead to a throw are there to build the exception.
   */
  void block(List<Node> statements) {
    int from = statements.size();
    if (from > 1 && statements.get(from - 1) instanceof Node.Raise) {
      while (from > 0 && !Returns.canLeave(statements.get(from - 1))) {
        from--;
      }
    }
    statements.subList(0, from).forEach(lowering.statements::lower);
    if (from < statements.size()) {
      leadToAThrow(statements.subList(from, statements.size()));
    }
  }

  /** A step that is no part of the exception would never run, so then they are ordinary code. */
  private void leadToAThrow(List<Node> statements) {
    KernelScope scope = lowering.scope;
    int key = lowering.key(((Node.Raise) statements.get(statements.size() - 1)).at());
    if (scope.attempts.unthrown.contains(key)) {
      statements.forEach(lowering.statements::lower);
      return;
    }
    List<Recipe> outer = unthrown;
    unthrown = new ArrayList<>();
    lowering.deferrals.building(
        Frame.Purpose.THROW,
        () -> {
          statements.forEach(lowering.statements::lower);
          return Value.Token.VOID;
        });
    if (!unthrown.isEmpty() && !scope.learnt && !scope.relearn && !scope.hasErrors()) {
      scope.relearn = scope.attempts.unthrown.add(key);
    }
    unthrown = outer;
  }

  /** Says that a step has no safeguard, since it is taken to be part of the coming exception. */
  void expect(Recipe step, boolean noted) {
    include(step);
    unthrown.add(noted ? Notes.NOTED : step);
  }

  private void include(Recipe recipe) {
    unthrown.removeIf(recipe::equals);
    recipe.operands().forEach(this::include);
  }

  /** Whether it is the very operand of the throw statement in hand. */
  boolean throwsAtOnce(Node.New node) {
    return node.at().equals(throwing);
  }

  void raise(Node.Raise node) {
    throwing = node.exception() instanceof Node.New made ? made.at() : throwing;
    raise(
        lowering.deferrals.building(Frame.Purpose.THROW, () -> lowering.value(node.exception())),
        node.at());
  }

  void raise(Value exception, Position at) {
    lowering.each(
        exception,
        at,
        option -> {
          fault(
              option instanceof Deferred own
                  ? own
                  : lowering.deferrals.steps.of(
                      option, References.className(option).orElse(THROWABLE), at),
              at);
          return Value.Token.VOID;
        });
    lowering.dead = true;
  }

  /**
   * Throws what a slot of {@link #contain} holds, from inside that. One fault stands for all that
   * it may be, or each call in a cycle would have code for each throw in it.
   */
  void passOn(Slot exception, Position at) {
    Site site = lowering.site(THROWABLE, "passed on " + carried++, at);
    passedOn.put(site, exception);
    lowering.fault(site);
  }

  private void fault(Deferred exception, Position at) {
    List<Expr> words = new ArrayList<>(RecipeWriter.words(exception.primitives()));
    Recipe recipe = exception.recipe();
    include(recipe);
    if (recipe.has(Recipe.Kind.NOTED)) {
      recipe = Notes.around(recipe);
      int room = Math.max(0, Stmt.Fault.MOST_VALUES - words.size() - 3);
      Expr latest = lowering.notes.latest(room);
      words.addAll(
          0,
          IntStream.range(0, room)
              .mapToObj(i -> lowering.notes.word(latest, Build.integer(i)))
              .toList());
      words.addAll(0, lowering.notes.header(latest, Build.integer(room)));
    }
    while (words.size() < 2) {
      words.add(Build.ZERO);
    }
    Site site =
        lowering.scope.site(
            exception.className(),
            recipe,
            exception.trail().isEmpty() ? lowering.frame.trailFrom(at) : exception.trail());
    thrown.put(site, exception);
    lowering.out.emit(
        new Stmt.Fault(
            site, List.copyOf(words.subList(0, Math.min(words.size(), Stmt.Fault.MOST_VALUES)))));
    lowering.dead = true;
  }

  /** Some statements, and whether they can go on to what follows them. */
  private record Code(List<Stmt> statements, boolean goesOn) {}

  private Code lower(Runnable code) {
    Emitter.Captured<Boolean> captured =
        lowering.inBranch(
            () ->
                lowering.out.capture(
                    () -> {
                      code.run();
                      return !lowering.dead;
                    }));
    return new Code(captured.statements(), captured.value());
  }

  private Code guarded(List<String> classes, Runnable code) {
    tries.push(classes);
    Code result = lower(code);
    tries.pop();
    return result;
  }

  /** Lowers code that ends in place of throwing. One slot says whether, and the other what. */
  void contain(Runnable code, Slot failed, Slot exception, Position at) {
    var end = new Label("ended");
    Slot outer = carrier;
    carrier = exception;
    List<Stmt> body =
        guarded(
                List.of(THROWABLE),
                () -> {
                  code.run();
                  failed.write(Value.Scalar.of(Build.FALSE), at);
                })
            .statements();
    carrier = outer;
    List<Stmt> leave =
        Walk.concat(
            lowering.branch(() -> failed.write(Value.Scalar.of(Build.TRUE), at)),
            List.of(new Stmt.Break(end)));
    lowering.out.emit(new Stmt.Block(end, divert(body, List.of(THROWABLE), exception, leave, at)));
  }

  void attempt(Node.Try node) {
    Node finalizer = node.finalizer();
    if (finalizer == null) {
      catches(node);
    } else {
      Code body = guarded(List.of(THROWABLE), () -> catches(node));
      int before = carried;
      Code last = lower(() -> lowering.statements.lower(finalizer));
      // The exception can wait where it is, unless the finally block puts another there.
      finish(body, last, carried++ == before ? carrier : null, node.at());
    }
  }

  /** Each clause follows a block, which holds the body and the earlier clauses. */
  private void catches(Node.Try node) {
    Code body =
        guarded(
            node.catches().stream().flatMap(clause -> clause.classes().stream()).toList(),
            () -> lowering.statements.lower(node.body()));
    var done = new Label("tried");
    List<Label> labels = new ArrayList<>();
    List<Slot> slots = new ArrayList<>();
    List<Stmt> code = Walk.concat(body.statements(), List.of(new Stmt.Break(done)));
    for (Node.Catch clause : node.catches()) {
      labels.add(new Label("caught"));
      slots.add(Slot.declare(lowering, clause.exception().name(), ClassType.OBJECT, false));
      code =
          divert(
              code,
              clause.classes(),
              slots.get(slots.size() - 1),
              List.of(new Stmt.Break(labels.get(labels.size() - 1))),
              node.at());
    }
    boolean goesOn = body.goesOn();
    for (int i = 0; i < labels.size(); i++) {
      if (Walk.jumpsOut(code).contains(new Stmt.Break(labels.get(i)))) {
        Node.Catch clause = node.catches().get(i);
        Slot slot = slots.get(i);
        Code handler =
            lower(
                () -> {
                  lowering.bind(lowering.frame, clause.exception(), slot.read(), true, node.at());
                  lowering.statements.lower(clause.body());
                });
        goesOn |= handler.goesOn();
        code =
            Walk.concat(
                List.of(new Stmt.Block(labels.get(i), code)),
                handler.statements(),
                List.of(new Stmt.Break(done)));
      }
    }
    lowering.out.emit(new Stmt.Block(done, code));
    lowering.dead = !goesOn;
  }

  /** There is one copy of a finally block. A variable says where to go after it. */
  private void finish(Code body, Code finalizer, @Nullable Slot waiting, Position at) {
    var label = new Label("finally");
    var pending = new Variable("pending", Primitive.INT, true);
    lowering.out.emit(new Stmt.Declare(pending, Build.ZERO));
    Function<Integer, List<Stmt>> leave =
        way -> List.of(new Stmt.Assign(pending, Build.integer(way)), new Stmt.Break(label));
    List<Stmt> jumps = new ArrayList<>();
    Set<Stmt> outward = Walk.jumpsOut(body.statements());
    Map<Type, Variable> results = new HashMap<>();
    List<Stmt> code =
        Walk.rewrite(
            body.statements(),
            statement -> {
              if (!statement.isJump() || !outward.contains(statement)) {
                return List.of(statement);
              }
              Stmt jump =
                  statement.map(
                      value ->
                          results
                              .computeIfAbsent(
                                  value.type(), type -> new Variable("result", type, true))
                              .get(),
                      same -> same);
              if (!jumps.contains(jump)) {
                jumps.add(jump);
              }
              return Walk.concat(
                  statement.expressions().stream()
                      .map(
                          value ->
                              new Stmt.Assign(
                                  Objects.requireNonNull(results.get(value.type())), value))
                      .toList(),
                  leave.apply(jumps.indexOf(jump) + 1));
            });
    results
        .values()
        .forEach(result -> lowering.out.emit(new Stmt.Declare(result, Build.zero(result.type()))));
    Slot slot =
        waiting != null ? waiting : Slot.declare(lowering, "thrown", ClassType.OBJECT, false);
    // A jump round a barrier would be refused, whereas a whole group can leave after a fault.
    if (!Walk.has(code, Stmt.Sync.class)
        || isInTry()
        || !Walk.jumpsOut(finalizer.statements()).isEmpty()) {
      code = divert(code, List.of(THROWABLE), slot, leave.apply(-1), at);
    }
    lowering.out.emit(new Stmt.Block(label, code));
    lowering.out.emitAll(finalizer.statements());
    if (finalizer.goesOn()) {
      Function<Integer, Expr> went =
          way -> Build.binary(Operator.EQUAL, pending.get(), Build.integer(way));
      if (Walk.statements(code).contains(leave.apply(-1).get(0))) {
        Runnable again = waiting != null ? () -> passOn(slot, at) : () -> raise(slot.read(), at);
        lowering.out.emit(new Stmt.If(went.apply(-1), lowering.branch(again), List.of()));
      }
      for (int i = 0; i < jumps.size(); i++) {
        boolean last = i == jumps.size() - 1 && !body.goesOn();
        lowering.out.emit(last ? jumps.get(i) : Build.when(went.apply(i + 1), jumps.get(i)));
      }
    }
    lowering.dead = !body.goesOn() || !finalizer.goesOn();
  }

  /** Makes the faults of some classes put their exception in a slot, and jump. */
  private List<Stmt> divert(
      List<Stmt> body, List<String> classes, Slot slot, List<Stmt> jump, Position at) {
    Predicate<Site> caught = site -> classes.stream().anyMatch(type -> catches(type, site, at));
    List<Stmt> plain =
        Walk.rewrite(
            body,
            statement -> {
              Slot from = statement instanceof Stmt.Fault fault ? passedOn.get(fault.site()) : null;
              return from == null
                  ? List.of(statement)
                  : from.equals(slot) ? jump : lowering.branch(() -> raise(from.read(), at));
            });
    return Walk.rewrite(
        new CaughtChecks(caught).list(plain),
        statement ->
            statement instanceof Stmt.Fault fault && caught.test(fault.site())
                ? Walk.concat(lowering.branch(() -> slot.write(exception(fault), at)), jump)
                : List.of(statement));
  }

  private boolean catches(String type, Site site, Position at) {
    Deferred exception = thrown.get(site);
    if (exception == null && isKilns(site)) {
      return false;
    } else if (exception != null
        && !exception.known()
        && !type.equals(site.exception())
        && lowering.hierarchy.isSubtype(type, site.exception())) {
      lowering.refuse(
          at,
          Problem.CONSTRUCT,
          "a catch for an exception whose class only the host knows",
          "Throw a new exception, with that one as its cause.");
    }
    return lowering.references.isInstance(site.exception(), type);
  }

  /** Java has no such fault, or not at that point, so to catch it would give a wrong result. */
  private boolean isKilns(Site site) {
    return lowering.hierarchy.isSubtype(site.exception(), "java.lang.Error")
        || limits.contains(site);
  }

  private Value exception(Stmt.Fault fault) {
    Site site = fault.site();
    Deferred known = thrown.get(site);
    if (known != null) {
      return known;
    }
    List<Value> values = fault.expressions().stream().<Value>map(Value.Scalar::of).toList();
    Value message =
        switch (site.message()) {
          case INDEX ->
              lowering.deferrals.concat(
                  List.of(
                      new Value.Text("Index "),
                      values.get(0),
                      new Value.Text(" out of bounds for length "),
                      values.get(1)),
                  site.at());
          case VALUE -> lowering.deferrals.concat(values.subList(0, 1), site.at());
          case TEXT, MEETING -> new Value.Text(site.text());
          case NONE, RECIPE -> Value.nothing();
        };
    return lowering.deferrals.objects.create(
        new MethodRef(site.exception(), "<init>", List.of("java.lang.String")),
        List.of(message),
        site.trail());
  }
}
