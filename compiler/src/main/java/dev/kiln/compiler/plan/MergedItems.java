package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Lets one work-item do the work of four neighbours, with one load or store for all four of each
 * array that the kernel always touches at its own index and nowhere else. A GPU reaches the speed
 * of its memory only so.
 */
final class MergedItems {
  static final int WIDTH = 4;
  static final MergedItems NONE = new MergedItems(List.of(), Set.of(), Set.of());
  private static final Expr INDEX = new Expr.Id(Expr.Id.Kind.GLOBAL_ID, 0);

  /** In a longer kernel arithmetic decides, and four copies of it would only cost registers. */
  private static final int MOST_EXPRESSIONS = 200;

  private final List<Memory> memories;
  private final Set<Memory> read;
  private final Set<Memory> written;

  private MergedItems(List<Memory> memories, Set<Memory> read, Set<Memory> written) {
    this.memories = memories;
    this.read = read;
    this.written = written;
  }

  /** Whether a kernel is light enough for a work-item to take several elements. */
  static boolean suit(Kernel kernel) {
    return kernel.indexes() == 1
        && !kernel.grouped()
        && kernel.group().isEmpty()
        && !Walk.has(kernel.body(), Stmt.Loop.class)
        && !Walk.has(kernel.body(), Stmt.Atomic.class)
        && Walk.expressions(kernel.body()).size() <= MOST_EXPRESSIONS;
  }

  /** In a body that can no longer fault. */
  static MergedItems find(Kernel kernel, List<Stmt> body) {
    if (!suit(kernel) || Walk.hasChecks(body) || Walk.has(body, Stmt.Fault.class)) {
      return NONE;
    }
    var certain = new CertainAccesses(body);
    Set<Memory> read = Walk.read(body);
    Set<Memory> written = Walk.written(body);
    List<Memory> buffers =
        Walk.accessed(body).stream().filter(m -> m.space() == Memory.Space.GLOBAL).toList();
    List<Memory> memories =
        buffers.stream()
            .filter(
                m ->
                    m.element() instanceof Primitive
                        && certain.accesses.contains(
                            new CertainAccesses.Access(m, INDEX, written.contains(m))))
            .filter(m -> isOnlyAtIndex(m, body, certain.names))
            .toList();
    // With four elements to an item, other accesses that follow the index would no longer be
    // neighbours.
    return buffers.stream()
            .allMatch(m -> memories.contains(m) || !followsIndex(m, body, certain.names))
        ? new MergedItems(memories, read, written)
        : NONE;
  }

  private static boolean isOnlyAtIndex(Memory memory, List<Stmt> body, Definitions names) {
    BiPredicate<Expr, Expr> isOwn =
        (value, index) ->
            value.type().equals(memory.element()) && names.source(index).equals(INDEX);
    return loads(memory, body).allMatch(load -> isOwn.test(load, load.index()))
        && Walk.statements(body, Stmt.Store.class).stream()
            .filter(store -> store.memory().equals(memory))
            .allMatch(store -> isOwn.test(store.value(), store.index()));
  }

  private static boolean followsIndex(Memory memory, List<Stmt> body, Definitions names) {
    return Walk.written(body).contains(memory)
        || loads(memory, body)
            .map(Expr.Load::index)
            .anyMatch(
                index ->
                    index.any(part -> names.source(part).any(INDEX::equals))
                        && !index.any(Expr.Load.class::isInstance));
  }

  private static Stream<Expr.Load> loads(Memory memory, List<Stmt> body) {
    return Walk.expressions(body, Expr.Load.class).stream()
        .filter(load -> load.memory().equals(memory));
  }

  boolean isEmpty() {
    return memories.isEmpty();
  }

  List<Term> conditions(Terms terms) {
    return Stream.concat(
            Stream.of(terms.eq(terms.leaf(Expr.Host.range(Expr.Host.Kind.ORIGIN, 0)), terms.of(0))),
            memories.stream()
                .map(
                    memory ->
                        terms.isMultiple(
                            terms.leaf(Expr.Host.of(Expr.Host.Kind.START, memory)), WIDTH)))
        .toList();
  }

  /** Runs a body for the four indexes from {@code first} on. */
  List<Stmt> run(Expr first, List<Stmt> body) {
    var lane = new Variable("lane", Primitive.INT, true);
    List<Stmt> before = new ArrayList<>();
    List<Stmt> after = new ArrayList<>();
    Map<Memory, Memory> copies = new HashMap<>();
    for (Memory memory : memories) {
      Type vector = RecordType.vector((Primitive) memory.element(), WIDTH);
      var copy =
          new Memory(
              -4 - memory.number(),
              memory.name() + "_lanes",
              memory.element(),
              Memory.Space.PRIVATE,
              -1,
              List.of(Build.integer(WIDTH)));
      copies.put(memory, copy);
      if (read.contains(memory)) {
        before.add(Build.store(copy, Build.ZERO, new Expr.Load(memory, first, vector, true)));
      }
      if (written.contains(memory)) {
        after.add(
            new Stmt.Store(memory, new Expr.Load(copy, Build.ZERO, vector, false), first, true));
      }
    }
    List<Stmt> loaded =
        Walk.rewriteExpressions(
            body,
            e ->
                e instanceof Expr.Load load && copies.containsKey(load.memory())
                    ? Build.load(Objects.requireNonNull(copies.get(load.memory())), lane.get())
                    : e);
    List<Stmt> stored =
        Walk.rewrite(
            loaded,
            s ->
                List.of(
                    s instanceof Stmt.Store store && copies.containsKey(store.memory())
                        ? Build.store(
                            Objects.requireNonNull(copies.get(store.memory())),
                            lane.get(),
                            store.value())
                        : s));
    List<Stmt> each = RangeFrame.at(List.of(Build.offset(first, lane.get())), stored);
    return Walk.concat(
        before, Build.count(lane, Build.ZERO, Build.integer(WIDTH), Build.ONE, WIDTH, each), after);
  }
}
