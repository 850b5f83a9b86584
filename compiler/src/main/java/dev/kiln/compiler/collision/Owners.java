package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Origin;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Gives an element to the first item that stores to it, where only the data decide whether items
 * meet and no atomic covers the change. If the store rests on what the item read there, a second
 * item faults. If it merely takes several instructions, a second item leaves it out.
 */
public final class Owners {
  /** The memory for an input's owners has this number plus the input's. */
  private static final int FIRST_MEMORY = Integer.MIN_VALUE / 2;

  private static final int MOST_INPUTS = 1 << 20;

  /** The same for its {@link TileMarks}. */
  private static final int FIRST_OF_TILES = FIRST_MEMORY + MOST_INPUTS;

  /** The same for the owners of the whole buffer that holds the input. */
  private static final int FIRST_OF_BUFFER = FIRST_OF_TILES + MOST_INPUTS;

  /** How many accesses before a store are looked at. */
  private static final int REACH = 256;

  private static final String MESSAGE =
      "Two work-items changed one element of '%s', each by what it had read, so the result would"
          + " depend on their timing. Give each item its own elements, or change one number at a"
          + " time: pack a value and its index into a long for Math.max, or find the best in one"
          + " launch and its index in the next. For x[k] += f(), call f first if it recurses or"
          + " writes to x";

  private final Kernel kernel;
  private final List<Site> sites;

  /** By the trail of a store. */
  private final Map<List<Position>, Site> faulting = new HashMap<>();

  private final Set<List<Position>> yielding = new HashSet<>();
  private final Map<Memory, Term> changed = new LinkedHashMap<>();
  private final Map<Memory, Stores.Doubt> doubts = new LinkedHashMap<>();
  private final Set<Memory> owned = new HashSet<>();
  private final Readers readers;

  /** The accesses are those of distinct arrays, and the set has the inputs that are not. */
  Owners(Accesses accesses, Set<Integer> dimensions, Set<Integer> shared) {
    kernel = accesses.symbols.kernel;
    sites = new ArrayList<>(kernel.sites());
    readers = new Readers(accesses, dimensions);
    // A lock or a barrier can hand an element from one item to another.
    if (Walk.statements(kernel.body(), Stmt.Loop.class).stream()
            .anyMatch(loop -> Walk.has(List.of(loop), Stmt.Sync.class))
        || Walk.statements(kernel.body(), Stmt.Atomic.class).stream().anyMatch(Owners::mayLock)) {
      return;
    }
    Map<Memory, Set<Integer>> phases =
        accesses.all.stream()
            .filter(access -> access.stored() != null)
            .collect(
                Collectors.groupingBy(
                    Access::memory, Collectors.mapping(Access::phase, Collectors.toSet())));
    Terms terms = accesses.symbols.terms;
    changed.putAll(readers.find(shared, sites));
    Set<Memory> read = Walk.read(kernel.body());
    for (int i = 0; i < accesses.all.size(); i++) {
      Access store = accesses.all.get(i);
      List<Position> trail = store.origin().trail();
      if (store.stored() == null
          || store.update() != null
          || accesses.isInTile(store)
          || !store.memory().isBuffer()
          || phases.getOrDefault(store.memory(), Set.of()).size() > 1
          || trail.isEmpty()) {
        continue;
      }
      Set<Symbol> keys = keys(store);
      boolean varies = store.stored().spread() == Symbol.Spread.VARYING;
      List<Access> before =
          varies && !keys.isEmpty() ? accesses.all.subList(Math.max(0, i - REACH), i) : List.of();
      boolean rests =
          before.stream().anyMatch(load -> restsOn(store, load) && !readers.mayGoStale(load))
              || accesses.restoring.contains(trail);
      List<Integer> aliases =
          before.stream()
              .filter(earlier -> readsAlias(store, earlier))
              .map(earlier -> earlier.memory().input())
              .toList();
      if (readers.watches(store.memory())) {
        if (rests) {
          readers.alsoReads(store);
        }
      } else if (rests || !aliases.isEmpty()) {
        Site site = Readers.site(store, MESSAGE.formatted(store.memory().name()), sites);
        owned.add(store.memory());
        changed.merge(store.memory(), terms.of(rests ? 0 : 1), terms::min);
        if (rests
            || (shared.contains(store.memory().input())
                && !Collections.disjoint(shared, aliases))) {
          faulting.put(trail, site);
        }
      }
      if (!faulting.containsKey(trail)
          && varies
          && store.memory().element() instanceof RecordType
          && !read.contains(store.memory())
          && (!keys.isEmpty()
              || (store.index().spread() == Symbol.Spread.FIXED
                  && store.guard().doubt() == Guard.Doubt.SOME))) {
        yielding.add(trail);
      }
    }
    doubts.putAll(readers.findDoubts(sites));
    readers.findAliases(shared, sites).forEach(memory -> changed.putIfAbsent(memory, terms.of(1)));
    accesses.all.stream()
        .filter(access -> access.stored() != null && faulting.containsKey(access.origin().trail()))
        .forEach(readers::alsoReads);
  }

  /** The input whose owners a memory holds, or -1. */
  public static int inputOf(Memory memory) {
    return memory.number() >= FIRST_MEMORY && memory.number() < FIRST_MEMORY / 2
        ? (memory.number() - FIRST_MEMORY) % MOST_INPUTS
        : -1;
  }

  /** Whether owners are those of a whole buffer, so that all inputs in it must get the same. */
  public static boolean coversBuffer(Memory owners) {
    return inputOf(owners) >= 0 && owners.number() >= FIRST_OF_BUFFER;
  }

  static Memory of(Memory memory) {
    return owners(FIRST_MEMORY, memory);
  }

  static Memory ofTiles(Memory memory) {
    return owners(FIRST_OF_TILES, memory);
  }

  static Memory ofBuffer(Memory memory) {
    return owners(FIRST_OF_BUFFER, memory);
  }

  private static Memory owners(int first, Memory memory) {
    return new Memory(
        first + memory.input(),
        memory.name() + "_owners",
        Primitive.INT,
        Memory.Space.GLOBAL,
        -1,
        List.of());
  }

  /** The kernel's sites, and then those of the faults. */
  List<Site> sites() {
    return sites;
  }

  /** The memories at which a second item may fault, and when none does if they are distinct. */
  Map<Memory, Term> changed() {
    return changed;
  }

  Map<Memory, Stores.Doubt> doubts() {
    return doubts;
  }

  /** As {@link Readers#apply}, with the owners' marks too. */
  Kernel apply(Kernel form, Predicate<Term> holds, boolean sampled) {
    return readers.apply(
        faulting.isEmpty() && yielding.isEmpty()
            ? form
            : form.with(Walk.rewrite(form.body(), this::marked)),
        holds,
        sampled,
        owned);
  }

  private static boolean mayLock(Stmt.Atomic atomic) {
    return atomic.result() != null
        && (atomic.operation() == AtomicOperation.EXCHANGE
            || atomic.operation() == AtomicOperation.COMPARE_AND_EXCHANGE);
  }

  /** The data that choose an element. */
  static Set<Symbol> keys(Access access) {
    return access.index().symbols().stream().filter(s -> s.followsData).collect(Collectors.toSet());
  }

  /** As in a swap, or at a free place that a loop found. */
  private static boolean restsOn(Access store, Access earlier) {
    return earlier.stored() == null
        && earlier.memory().equals(store.memory())
        && (earlier.index().equals(store.index())
            || startTogether(earlier.index(), store.index())
            || store.index().symbols().stream()
                .allMatch(
                    s -> s.spread != Symbol.Spread.VARYING || s.searched.contains(store.memory())));
  }

  /** Whether it is a plain store at an index from data. */
  static boolean marks(Access store) {
    return store.update() == null && !store.isFlag() && !keys(store).isEmpty();
  }

  /** Whether an item that makes a read is sure to become the owner of its element. */
  static boolean covers(Access store, Access read) {
    return marks(store)
        && read.guard().implies(store.guard())
        && store.index().equals(read.index());
  }

  /** As when one loop reads a stretch of elements, and another writes it back. */
  private static boolean startTogether(Polynomial read, Polynomial written) {
    Predicate<Symbol> counts = s -> s.spread == Symbol.Spread.REPEATED;
    return read.any(counts)
        && written.any(counts)
        && read.minus(written)
            .where(term -> term.stream().noneMatch(counts))
            .equals(Polynomial.ZERO);
  }

  /** As in {@code a[k] = b[k] + 1}, which changes an element if one array is passed twice. */
  private static boolean readsAlias(Access store, Access earlier) {
    return earlier.stored() == null
        && earlier.memory().isBuffer()
        && earlier.memory().element().equals(store.memory().element())
        && earlier.index().equals(store.index());
  }

  private List<Stmt> marked(Stmt statement) {
    if (!(statement instanceof Stmt.Store store)
        || readers.watches(store.memory())
        || !(faulting.containsKey(store.origin().trail())
            || yielding.contains(store.origin().trail()))) {
      return List.of(statement);
    }
    Memory memory = store.memory();
    Site site = faulting.get(store.origin().trail());
    var out = new Emitter();
    return out.statements(
        () -> {
          Expr value = out.name("value", store.value());
          Expr at = out.name("at", store.index());
          Expr item = out.name("item", item(kernel));
          Expr owner =
              mark(out, AtomicOperation.COMPARE_AND_EXCHANGE, of(memory), at, Build.ZERO, item);
          Expr own =
              Build.binary(
                  Operator.OR_ELSE,
                  Build.binary(Operator.EQUAL, owner, Build.ZERO),
                  Build.binary(Operator.EQUAL, owner, item));
          Stmt plain = new Stmt.Store(memory, value, at, store.alignment(), store.origin());
          out.emitAll(
              site == null
                  ? List.of(Build.when(own, plain))
                  : List.of(
                      Build.when(Build.invert(own), new Stmt.Fault(site, Build.ZERO, Build.ZERO)),
                      plain));
        });
  }

  /** Changes the int that stands beside an element, and gives its old value. */
  static Expr mark(
      Emitter out, AtomicOperation operation, Memory owners, Expr at, Expr... operands) {
    var owner = new Variable("owner", Primitive.INT, true);
    out.emit(new Stmt.Declare(owner, null));
    out.emit(
        new Stmt.Atomic(owner, operation, owners, List.of(), List.of(operands), at, Origin.NONE));
    return owner.get();
  }

  /** The item's number, counted from 1. */
  static Expr item(Kernel kernel) {
    int last = (kernel.indexes() > 0 ? kernel.indexes() : 3) - 1;
    Expr number = new Expr.Id(Expr.Id.Kind.GLOBAL_ID, last);
    for (int d = last - 1; d >= 0; d--) {
      Expr rows = Build.binary(Operator.MULTIPLY, number, Expr.Host.range(Expr.Host.Kind.SIZE, d));
      Expr id =
          Build.binary(
              Operator.SUBTRACT,
              new Expr.Id(Expr.Id.Kind.GLOBAL_ID, d),
              Expr.Host.range(Expr.Host.Kind.ORIGIN, d));
      number = Build.binary(Operator.ADD, rows, id);
    }
    return Build.binary(Operator.ADD, number, Build.ONE);
  }
}
