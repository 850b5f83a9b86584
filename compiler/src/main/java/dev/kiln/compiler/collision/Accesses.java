package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the values of a kernel from its start, and lists its accesses of shared memory. */
final class Accesses {
  /** How many writes to its neighbours an element is known to outlast. */
  private static final int MOST_NEIGHBOURS = 16;

  /** Each costs another walk of the kernel. */
  private static final int MOST_CLAIMS = 32;

  /** No stride of an array is as long as such a factor. */
  private static final int LEAST_SCATTERING = 1 << 26;

  final Symbols symbols;

  /** A copy of the kernel's body in which no node stands twice, since findings go by node. */
  final List<Stmt> body;

  /** In the order of the text. */
  final List<Access> all = new ArrayList<>();

  final IdentityHashMap<Expr, Polynomial> values = new IdentityHashMap<>();

  final IdentityHashMap<Stmt, Access> stores = new IdentityHashMap<>();

  /** Those of the statements that are no accesses, such as atomics and returns. */
  final IdentityHashMap<Stmt, Guard> guards = new IdentityHashMap<>();

  /** Those of the kernel as it was written, without claims. */
  final Accesses plain;

  /** The stores of a number at an index that comes from data. */
  final IdentityHashMap<Stmt, Change> changes = new IdentityHashMap<>();

  /**
   * The trails of the stores that put back an element which waited beside its index in a private
   * array, such as the stack of calls.
   */
  final Set<List<Position>> restoring = new HashSet<>();

  /**
   * What loads of the element give before and after a store.
   *
   * @param isFlag whether all items store the same, so that it may not matter who was first
   */
  record Change(
      Polynomial index,
      Polynomial before,
      Polynomial after,
      boolean isFlag,
      Guard guard,
      @Nullable Update update) {}

  private final Set<List<Position>> inTiles = new HashSet<>();
  private final Set<Label> claims;
  private final Predicate<Memory> exclusive;
  private final Set<Memory> written;
  private final UpdateFinder finder;
  private final Map<Variable, Polynomial> variables = new HashMap<>();
  private final IdentityHashMap<Expr, Access> loads = new IdentityHashMap<>();
  private final Set<Access> absorbed = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Two loads have one value only if no write or barrier comes between them. */
  private final Map<Object, List<Write>> writes = new HashMap<>();

  /** The memories whose elements have gone into each variable and private array so far. */
  private final Map<Object, Set<Memory>> fed = new HashMap<>();

  /** The index is null unless it is known to be one element. */
  private record Write(Memory memory, @Nullable Polynomial index) {}

  private int phase;
  private Guard guard;

  /** A write to a buffer that is not exclusive may change any other such buffer of its type. */
  static Accesses of(Kernel kernel, Terms terms, Predicate<Memory> exclusive) {
    List<Stmt> separate = ChosenArrays.separate(Renaming.apply(kernel.body()));
    List<Stmt> body =
        GuardedStores.expose(separate.equals(kernel.body()) ? separate : Tidy.tidy(separate));
    var found = new Accesses(new Symbols(kernel, terms), exclusive, body, Set.of(), null);
    while (!found.changes.isEmpty() && found.claims.size() < MOST_CLAIMS) {
      Accesses more = Claims.next(found);
      if (more == null) {
        break;
      }
      found = more;
    }
    return found;
  }

  Accesses with(List<Stmt> other, Label claim) {
    Set<Label> more = new HashSet<>(claims);
    more.add(claim);
    return new Accesses(new Symbols(symbols.kernel, symbols.terms), exclusive, other, more, plain);
  }

  /** Whether the results could show that two items both found a flag's old value. */
  boolean showsWhoWasFirst(Change flag) {
    return symbols.kernel.reducer() != null
        || Walk.has(body, Stmt.Atomic.class)
        || all.stream().anyMatch(a -> a.update() != null)
        || all.stream()
            .anyMatch(
                a ->
                    a.stored() != null
                        && ((a.index().spread() == Symbol.Spread.VARYING
                                && !a.index().equals(flag.index()))
                            || !a.guard().tests().equals(flag.guard().tests()))
                        && Stream.concat(Stream.of(a.stored()), a.guard().tests().keySet().stream())
                            .anyMatch(
                                value -> value.restsOn(s -> s.equals(flag.before().asSymbol()))));
  }

  /** Such an access has {@link TileMarks} in place of the others. */
  boolean isInTile(Access access) {
    return inTiles.contains(access.origin().trail());
  }

  Stream<Access> storesTo(Memory memory) {
    return all.stream().filter(a -> a.stored() != null && a.memory().equals(memory));
  }

  boolean isWritten(Memory memory) {
    return written.contains(memory);
  }

  /** Whether it reads the old value for an update. */
  boolean isUpdated(Expr.Load load) {
    return absorbed.contains(loads.get(load));
  }

  boolean isClaim(Stmt statement) {
    return statement instanceof Stmt.Block block && claims.contains(block.label());
  }

  private Accesses(
      Symbols symbols,
      Predicate<Memory> exclusive,
      List<Stmt> statements,
      Set<Label> claims,
      @Nullable Accesses plain) {
    this.plain = plain == null ? this : plain;
    this.symbols = symbols;
    this.exclusive = exclusive;
    this.claims = claims;
    body =
        Walk.rewriteExpressions(
            statements, e -> e instanceof Expr.Get get ? get.variable().get() : e);
    written = Walk.written(body);
    if (TileStep.isIn(body)) {
      Touch.all(body).stream().filter(Touch::inTile).forEach(t -> inTiles.add(t.origin().trail()));
    }
    finder = new UpdateFinder(body, values);
    guard = new Guard(Map.of(), symbols.terms.of(1), Guard.Doubt.ALL, Map.of(), List.of());
    body.forEach(this::visit);
    for (Access access : all) {
      if (access.update() != null) {
        access.update().loads().forEach(load -> absorbed.add(loads.get(load)));
      }
    }
    all.removeIf(absorbed::contains);
  }

  private void visit(Stmt statement) {
    if (statement instanceof Stmt.If branch) {
      branch(branch);
    } else if (statement instanceof Stmt.Loop loop) {
      loop(loop);
    } else if (statement instanceof Stmt.Block block) {
      Guard before = guard;
      block.body().forEach(this::visit);
      if (isClaim(block)) {
        all.add(all.remove(all.size() - 1).with(Claims.update(block)));
      }
      forget(block);
      leave(block, before);
    } else if (statement instanceof Stmt.Declare declare) {
      variables.remove(declare.variable());
      declare.expressions().forEach(value -> addSources(value, fed(declare.variable())));
      declare.expressions().forEach(value -> variables.put(declare.variable(), value(value)));
    } else if (statement instanceof Stmt.Assign assign) {
      addSources(assign.value(), fed(assign.variable()));
      variables.put(assign.variable(), value(assign.value()));
    } else if (statement instanceof Stmt.Store store) {
      store(store, null);
    } else {
      statement.expressions().forEach(this::value);
      guards.put(statement, guard);
      forget(statement);
      touch(statement);
    }
  }

  /** The branch is one that does nothing but the store. */
  private void store(Stmt.Store store, Stmt.@Nullable If branch) {
    Memory memory = store.memory();
    Polynomial made = value(store.value());
    Polynomial index = value(store.index());
    Polynomial value = pinned(made, memory, index);
    boolean single = store.value().type().equals(memory.element().stored());
    Polynomial before = element(memory, index, store.value().type());
    writes(memory).add(new Write(memory, single ? index : null));
    if (memory.space() == Memory.Space.PRIVATE) {
      addSources(store.value(), fed(memory));
    } else {
      Set<Memory> both = addSources(store.value(), new HashSet<>());
      both.retainAll(addSources(store.index(), new HashSet<>()));
      if (both.stream().anyMatch(stack -> fed(stack).contains(memory))) {
        restoring.add(store.origin().trail());
      }
      Update update = finder.find(store, branch, index, before);
      Polynomial reach =
          update == null || single
              ? index
              : index.plus(symbols.lane(Leaves.of(store.value().type()).size()));
      all.add(
          new Access(
              memory,
              asRow(memory, reach),
              update == null ? memory.elementsIn(store.value().type()) : 1,
              value,
              update,
              guard,
              phase,
              store.origin()));
      stores.put(store, all.get(all.size() - 1));
      if (single && memory.element() instanceof Primitive type && index.any(s -> s.followsData)) {
        changes.put(
            store,
            new Change(
                index,
                before,
                element(memory, index, type),
                value.spread() != Symbol.Spread.VARYING,
                guard,
                update));
      }
    }
  }

  /**
   * Under {@code d[v] == level}, all items that store {@code d[v] + 1} to other elements store the
   * same. Any value that does not come out as fixed stays as it is.
   */
  private Polynomial pinned(Polynomial value, Memory memory, Polynomial index) {
    for (Map.Entry<Polynomial, Boolean> known : guard.tests().entrySet()) {
      Symbol test = known.getKey().asSymbol();
      if (test == null
          || test.operation != (known.getValue() ? Operator.EQUAL : Operator.NOT_EQUAL)) {
        continue;
      }
      for (int side = 0; side < 2; side++) {
        for (Symbol part : value.symbols()) {
          if (part.operands.size() == 1
              && !part.operands.contains(index)
              && isElement(Polynomial.of(part), memory, part.operands.get(0))
              && isElement(test.operands.get(side), memory, part.operands.get(0))) {
            Polynomial fixed = value.with(part, test.operands.get(1 - side));
            if (fixed.spread() == Symbol.Spread.FIXED) {
              return fixed;
            }
          }
        }
      }
    }
    return value;
  }

  /** Whether a value is what an element has held at some time. */
  static boolean isElement(Polynomial value, Memory memory, Polynomial index) {
    Symbol symbol = value.asSymbol();
    return symbol != null
        && symbol.operation instanceof List<?> load
        && load.get(0).equals(memory)
        && load.get(1) instanceof Type
        && (symbol.operands.equals(List.of(index)) || index.equals(symbol.asRow));
  }

  private Set<Memory> fed(Object holder) {
    return fed.computeIfAbsent(holder, unused -> new HashSet<>());
  }

  private Set<Memory> addSources(Expr value, Set<Memory> sources) {
    if (value instanceof Expr.Load load) {
      sources.add(load.memory());
    } else if (value instanceof Expr.Get get) {
      sources.addAll(fed(get.variable()));
    } else {
      value.operands().forEach(operand -> addSources(operand, sources));
    }
    return sources;
  }

  /**
   * The objects of a list are like the rows of a matrix: each has its own element of a column,
   * unless the launch finds one twice. Any other index stays as it is.
   */
  private Polynomial asRow(Memory column, Polynomial index) {
    Polynomial result = index;
    for (Symbol number : symbols.kernel.isColumn(column) ? index.symbols() : List.<Symbol>of()) {
      if (number.operation instanceof List<?> load
          && load.get(0) instanceof Memory list
          && list.isBuffer()
          && !written.contains(list)
          && symbols.kernel.inputs().get(list.input()).isListOfObjects()) {
        Symbol pitch = symbols.of(1, List.of(symbols.of(list, List.of())), Symbol.Spread.FIXED);
        result = result.with(number, number.operands.get(0).times(Polynomial.of(pitch)));
      }
    }
    return result;
  }

  private void branch(Stmt.If branch) {
    Polynomial test = value(branch.test());
    Guard before = guard;
    Map<Variable, Polynomial> start = new LinkedHashMap<>();
    Walk.assigned(List.of(branch)).forEach(variable -> start.put(variable, variable(variable)));
    guard = entering(before, test, true, branch.otherwise());
    List<Stmt> work = branch.then().stream().dropWhile(Stmt.Declare.class::isInstance).toList();
    for (Stmt statement : branch.then()) {
      if (statement instanceof Stmt.Store store
          && work.size() == 1
          && branch.otherwise().isEmpty()) {
        store(store, branch);
      } else {
        visit(statement);
      }
    }
    Guard afterThen = guard;
    Map<Variable, Polynomial> then = new LinkedHashMap<>();
    start.keySet().forEach(variable -> then.put(variable, variable(variable)));
    variables.putAll(start);
    guard = entering(before, test, false, branch.then());
    branch.otherwise().forEach(this::visit);
    if (!Walk.fallsThrough(branch.otherwise())) {
      variables.putAll(then);
      guard = afterThen;
    } else if (Walk.fallsThrough(branch.then())) {
      then.forEach((v, value) -> variables.put(v, select(test, value, variable(v))));
      guard =
          leaves(branch)
              ? before
                  .with(afterThen.doubt())
                  .with(guard.doubt())
                  .with(Guard.doubt(test))
                  .onlyIf(Polynomial.ZERO)
              : before;
    }
  }

  private Guard entering(Guard before, Polynomial test, boolean outcome, List<Stmt> otherSide) {
    return Walk.fallsThrough(otherSide) || !Walk.jumpsOut(otherSide).isEmpty()
        ? before.learn(test, outcome, symbols)
        : before.require(test, outcome, symbols);
  }

  private void loop(Stmt.Loop loop) {
    Guard before = guard;
    Counter counter = Counter.of(loop, this::variable, this::value, symbols);
    // A search goes on from data to more data, and a recursion, whose loop has no test, may go
    // anywhere. Any other loop walks a stretch of the item's own.
    boolean recurses = loop.test().equals(Build.TRUE);
    List<Variable> fromData =
        (searches(loop) ? Walk.assigned(List.of(loop)) : Set.<Variable>of())
            .stream().filter(v -> recurses || variable(v).any(s -> s.followsData)).toList();
    Stmt.Assign counting = counter == null ? loop.counting() : null;
    Polynomial first = counting == null ? Polynomial.ZERO : variable(counting.variable());
    forget(loop);
    Symbol walker = counting == null ? null : variable(counting.variable()).asSymbol();
    fromData.forEach(v -> variable(v).symbols().forEach(symbol -> symbol.followsData = true));
    touch(loop);
    loop.head().forEach(this::visit);
    if (counter == null) {
      guard = guard.learn(value(loop.test()), true, symbols);
    } else {
      variables.put(counter.variable(), counter.value());
      guard = counter.enter(guard).onlyIf(value(loop.test()));
    }
    Guard inside = guard;
    loop.body().forEach(this::visit);
    // A continue comes to the step with other values.
    guard = inside.onlyIf(Polynomial.ZERO);
    loop.body().forEach(this::forget);
    loop.step().forEach(this::visit);
    if (walker != null) {
      Counter.describe(walker, first, loop, values);
    }
    forget(loop);
    leave(loop, before);
  }

  private boolean searches(Stmt.Loop loop) {
    return !(loop.test() instanceof Expr.Binary test && test.operator().isComparison())
        || loop.test().any(e -> e instanceof Expr.Load load && written.contains(load.memory()))
        || Walk.jumpsOut(loop.body()).stream()
            .anyMatch(jump -> jump instanceof Stmt.Break || jump instanceof Stmt.Return);
  }

  /** Goes on after a block or a loop, with the items that have not jumped further. */
  private void leave(Stmt statement, Guard before) {
    // What a search has found says as little about its item as an element does.
    Set<Memory> searched =
        statement instanceof Stmt.Loop ? Walk.read(List.of(statement)) : Set.of();
    for (Variable found : Walk.assigned(List.of(statement))) {
      for (Symbol symbol : variable(found).symbols()) {
        symbol.followsData = true;
        symbol.searched = searched;
      }
    }
    guard =
        leaves(statement)
            ? before.with(Guard.Doubt.SOME).with(guard.doubt()).onlyIf(Polynomial.ZERO)
            : before;
  }

  private static boolean leaves(Stmt statement) {
    return !Walk.jumpsOut(List.of(statement)).isEmpty();
  }

  private void forget(Stmt statement) {
    Walk.assigned(List.of(statement)).forEach(variables::remove);
  }

  private void touch(Stmt statement) {
    List<Stmt> one = List.of(statement);
    Walk.written(one).forEach(memory -> writes(memory).add(new Write(memory, null)));
    phase += Walk.has(one, Stmt.Sync.class) ? 1 : 0;
  }

  /** Those so far that may have changed a memory. */
  private List<Write> writes(Memory memory) {
    return writes.computeIfAbsent(storage(memory), unused -> new ArrayList<>());
  }

  /** The same for two memories that may be one. */
  Object storage(Memory memory) {
    // Objects may repeat, but one field is never another.
    boolean isField = symbols.kernel.isColumn(memory) && symbols.kernel.isFlatBuffer(memory);
    return exclusive.test(memory) || !memory.isBuffer() || isField ? memory : memory.element();
  }

  private Polynomial variable(Variable variable) {
    return variables.computeIfAbsent(
        variable, unused -> Polynomial.of(symbols.fresh(Symbol.Spread.VARYING)));
  }

  /** What an element holds now. */
  private Polynomial element(Memory memory, Polynomial index, Type type) {
    List<Write> earlier = writes(memory);
    int version = earlier.size();
    while (version > Math.max(0, earlier.size() - MOST_NEIGHBOURS)
        && type.equals(memory.element().stored())
        && isBeside(earlier.get(version - 1), memory, index)) {
      version--;
    }
    Symbol element =
        symbols.of(
            List.of(memory, type, version, phase),
            List.of(index),
            written.contains(memory) || !exclusive.test(memory)
                ? Symbol.Spread.VARYING
                : Symbol.Spread.FIXED);
    element.followsData = index.spread() == Symbol.Spread.VARYING;
    element.isChosen = false;
    element.asRow = asRow(memory, index);
    return Polynomial.of(element);
  }

  private static boolean isBeside(Write write, Memory memory, Polynomial index) {
    return write.memory().equals(memory)
        && write.index() != null
        && !write.index().equals(index)
        && write.index().minus(index).isConstant();
  }

  private Polynomial select(Polynomial test, Polynomial then, Polynomial otherwise) {
    return then.equals(otherwise)
        ? then
        : symbols.of(Expr.Select.class, List.of(test, then, otherwise));
  }

  private Polynomial value(Expr expression) {
    Polynomial value = evaluate(expression);
    if (scatters(expression) && value.spread() == Symbol.Spread.VARYING) {
      Symbol scattered = symbols.of(Symbol.class, List.of(value), Symbol.Spread.VARYING);
      scattered.followsData = true;
      value = Polynomial.of(scattered);
    }
    values.put(expression, value);
    return value;
  }

  /**
   * Whether it is a step of a hash, a random number or a rounding, which may send items anywhere.
   */
  private static boolean scatters(Expr value) {
    return value instanceof Expr.Call
        || (value instanceof Expr.Convert convert
            && ((Primitive) convert.operand().type()).isFloating()
            && !convert.type().isFloating())
        || (value instanceof Expr.Binary binary
            && binary.operator() == Operator.MULTIPLY
            && value.operands().stream()
                .anyMatch(
                    e ->
                        e instanceof Expr.Literal factor
                            && !factor.value().type().isFloating()
                            && Math.abs(factor.value().bits()) >= LEAST_SCATTERING));
  }

  private Polynomial valueIf(Polynomial test, boolean outcome, Expr expression) {
    Guard before = guard;
    guard = expression.isAtom() ? guard : guard.learn(test, outcome, symbols);
    Polynomial value = value(expression);
    guard = before;
    return value;
  }

  private Polynomial evaluate(Expr expression) {
    if (expression instanceof Expr.Literal literal) {
      return isInt(literal) || literal.type() == Primitive.BOOLEAN
          ? Polynomial.of((int) literal.value().bits())
          : symbols.of(literal, List.of());
    } else if (expression instanceof Expr.Get get) {
      return variable(get.variable());
    } else if (expression instanceof Expr.Host host) {
      return symbols.host(host);
    } else if (expression instanceof Expr.Id id) {
      return symbols.id(id.kind(), id.dimension());
    } else if (expression instanceof Expr.Checked checked) {
      return value(checked.value());
    } else if (expression instanceof Expr.Select select) {
      Polynomial test = value(select.test());
      return select(
          test, valueIf(test, true, select.then()), valueIf(test, false, select.otherwise()));
    } else if (expression instanceof Expr.Binary binary && binary.operator().isLazy()) {
      Polynomial left = value(binary.left());
      Polynomial right = valueIf(left, binary.operator() == Operator.AND_THEN, binary.right());
      return symbols.of(binary.operator(), List.of(left, right));
    }
    List<Polynomial> operands = expression.operands().stream().map(this::value).toList();
    boolean onInts = expression.operands().stream().allMatch(Accesses::isInt);
    if (expression instanceof Expr.Load load) {
      if (load.memory().space() != Memory.Space.PRIVATE) {
        var access =
            new Access(
                load.memory(),
                asRow(load.memory(), operands.get(0)),
                load.memory().elementsIn(load.type()),
                null,
                null,
                guard,
                phase,
                load.origin());
        all.add(access);
        loads.put(load, access);
      }
      return element(load.memory(), operands.get(0), load.type());
    } else if (expression instanceof Expr.Row row) {
      return row.length()
          ? symbols.of(List.of(row.memory(), row.depth()), operands)
          : operands.get(0).times(symbols.of(row.depth(), List.of()));
    } else if (expression instanceof Expr.Binary binary) {
      return onInts
          ? symbols.binary(binary.operator(), operands.get(0), operands.get(1))
          : symbols.of(List.of(binary.operator(), binary.left().type()), operands);
    } else if (expression instanceof Expr.Intrinsic call) {
      return onInts && (call.builtin().isMath("min") || call.builtin().isMath("max"))
          ? symbols.extreme(call.builtin().name(), operands.get(0), operands.get(1))
          : symbols.of(call.builtin(), operands);
    } else if (expression instanceof Expr.Convert && onInts && expression.type() == Primitive.INT) {
      return operands.get(0);
    } else if (expression instanceof Expr.Invert && expression.type() == Primitive.BOOLEAN) {
      return symbols.of(Expr.Invert.class, operands);
    }
    // The same node without its operands tells one operation from another.
    Expr blank = expression.map(operand -> Build.zero(operand.type()));
    return symbols.of(blank, operands);
  }

  private static boolean isInt(Expr value) {
    return value.type() instanceof Primitive type && type.fitsInt();
  }
}
