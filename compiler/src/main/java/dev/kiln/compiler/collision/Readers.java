package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Origin;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Faults when one item reads what another writes, where that is easy to overlook: in a field that
 * is reached in two ways, as {@code p.x} and {@code p.next.x}, in a static array that serves as
 * scratch, and where data decide which elements of an array are made from which others. The int
 * beside each element holds the first item that came, above three flags.
 */
final class Readers {
  private static final int READ = 1;
  private static final int WRITTEN = 2;
  private static final int SEVERAL = 4;
  private static final int ALL = READ | WRITTEN | SEVERAL;

  /** How many reads of an array are compared with each write. */
  private static final int REACH = 64;

  private static final String MESSAGE =
      "One work-item read '%s' where another wrote it, so the result would depend on their timing. %s";

  private static final String TWICE =
      "The launch reads that array under another name too. Pass a copy of it for reading";

  private record Place(Memory memory, List<Position> trail, boolean writes) {}

  private record Mark(int flags, Site site) {}

  private final Set<Memory> watched = new LinkedHashSet<>();
  private final Map<Place, Mark> marks = new HashMap<>();

  /** For each memory that is watched because it is reached twice, the one that is written. */
  private final Map<Memory, Memory> twins = new HashMap<>();

  private final Kernel kernel;
  private final Map<Memory, List<Access>> byMemory;
  private final UsedReads uses;

  Readers(Accesses accesses) {
    kernel = accesses.symbols.kernel;
    uses = new UsedReads(accesses);
    byMemory =
        accesses.all.stream()
            .filter(access -> access.memory().isBuffer() && !access.origin().trail().isEmpty())
            .collect(
                Collectors.groupingBy(Access::memory, LinkedHashMap::new, Collectors.toList()));
  }

  /** Gives the memories to watch, and adds a site for each of their accesses. */
  Set<Memory> find(List<Site> sites) {
    byMemory.forEach(
        (memory, all) -> {
          if (needsWatching(memory, all)) {
            watched.add(memory);
            String text = message(kernel.inputs().get(memory.input()));
            all.forEach(
                access -> marks.computeIfAbsent(place(access), at -> mark(at, text, sites)));
          }
        });
    return watched;
  }

  /**
   * Gives the memories that are only read, but need watching if a written one is the same array,
   * and adds their sites. It watches those that the launch does reach twice.
   */
  Set<Memory> findTwins(Set<Integer> shared, List<Site> sites) {
    Set<Memory> written = Walk.written(kernel.body());
    Map<Boolean, List<Memory>> arrays =
        byMemory.keySet().stream()
            .filter(memory -> !kernel.isColumn(memory))
            .collect(Collectors.partitioningBy(written::contains));
    List<Memory> targets = arrays.getOrDefault(true, List.of());
    Set<Memory> found = new LinkedHashSet<>();
    for (Memory target : targets) {
      List<Access> writes = of(target).stream().filter(a -> a.stored() != null).toList();
      List<Memory> sources =
          arrays.getOrDefault(false, List.of()).stream()
              .filter(source -> source.element().equals(target.element()))
              .filter(source -> inOnePhase(both(target, source)))
              .filter(source -> passesOn(of(source), writes))
              .toList();
      if (sources.isEmpty()) {
        continue;
      }
      found.addAll(sources);
      Site site = mark(place(writes.get(0)), MESSAGE.formatted(target.name(), TWICE), sites).site;
      // With a second such target, the plan could not tell which of them a source overlaps.
      Predicate<Memory> isShared =
          memory -> shared.contains(memory.input()) && memory.element().equals(target.element());
      if (targets.stream().filter(isShared).toList().equals(List.of(target))) {
        for (Memory source : sources.stream().filter(isShared).toList()) {
          for (Access access : both(target, source)) {
            twins.put(access.memory(), target);
            marks.putIfAbsent(
                place(access), new Mark(access.stored() == null ? READ : WRITTEN, site));
          }
        }
      }
    }
    return found;
  }

  private List<Access> of(Memory memory) {
    return byMemory.getOrDefault(memory, List.of());
  }

  private List<Access> both(Memory one, Memory other) {
    return Stream.concat(of(one).stream(), of(other).stream()).toList();
  }

  private static boolean inOnePhase(List<Access> all) {
    return all.stream().allMatch(access -> access.phase() == all.get(0).phase());
  }

  private boolean needsWatching(Memory memory, List<Access> all) {
    List<Access> reads = all.stream().filter(access -> access.stored() == null).toList();
    List<Access> writes = all.stream().filter(access -> access.stored() != null).toList();
    if (reads.isEmpty()
        || writes.isEmpty()
        || !inOnePhase(all)
        || (writes.stream().allMatch(uses::movesOneWay)
            && reads.stream().noneMatch(uses::isUsed)
            && kernel.isColumn(memory))) {
      return false;
    } else if (!kernel.isColumn(memory)) {
      return (kernel.inputs().get(memory.input()).source() == Input.Source.STATIC
              && !(writes.stream().allMatch(Access::isFlag)
                  && (ways(all, true).size() == 1
                      || writes.stream().map(Access::stored).distinct().count() == 1))
              && !writes.stream().allMatch(write -> followsId(write.index(), new HashSet<>())))
          || passesOn(reads, writes);
    }
    // Within an array in a field, only the way to the array counts.
    Set<Object> readWays = ways(reads, kernel.isFlatBuffer(memory));
    Set<Object> writeWays = ways(writes, kernel.isFlatBuffer(memory));
    return !writeWays.containsAll(readWays)
        || (writeWays.size() > 1 && !writes.stream().allMatch(Access::isFlag));
  }

  /** As in {@code a[i] = a[from[i]]}. */
  private boolean passesOn(List<Access> reads, List<Access> writes) {
    List<Polynomial> written = writes.stream().map(Access::index).distinct().toList();
    List<Access> used = reads.stream().filter(uses::isUsed).toList();
    List<Access> elsewhere =
        used.stream()
            .filter(read -> !written.contains(read.index()))
            .limit(REACH)
            .filter(
                read -> written.stream().noneMatch(at -> Owners.startTogether(read.index(), at)))
            .toList();
    // An element that an item also writes has an owner, of which only an update takes no notice.
    return writes.stream()
        .filter(write -> !write.settles())
        .anyMatch(
            write ->
                (write.update() == null ? elsewhere : used)
                    .stream()
                        .limit(REACH)
                        .anyMatch(
                            read ->
                                !read.index().equals(write.index()) && dataDecide(write, read)));
  }

  /** Whether the two may meet, in a way that {@link Dependences} cannot work out. */
  private static boolean dataDecide(Access write, Access read) {
    Polynomial row = byItem(write.index());
    if (walks(write.index()) || walks(read.index())) {
      return false;
    } else if (Stream.of(write, read).anyMatch(access -> access.index().any(s -> s.followsData))) {
      // Whatever is added to the start of an item's own row is taken to lie in that row.
      return !row.equals(byItem(read.index())) || row.isConstant() || row.asSymbol() != null;
    }
    Polynomial gap = write.index().minus(read.index());
    return row.symbols().stream()
            .filter(Symbol::isId)
            .map(row::strideOf)
            .anyMatch(
                stride ->
                    gap.equals(stride)
                        || gap.plus(stride).equals(Polynomial.ZERO)
                        || (stride.equals(Polynomial.ONE) && gap.isConstant()))
        && Stream.of(write, read)
            .flatMap(access -> access.guard().tests().keySet().stream())
            .anyMatch(test -> test.any(s -> s.followsData));
  }

  /** Whether a loop moves it over a stretch that is taken to be the item's own. */
  private static boolean walks(Polynomial index) {
    return !index.any(s -> s.followsData)
        && index.any(
            s -> s.spread == Symbol.Spread.VARYING && s.operands.isEmpty() && !s.followsId);
  }

  private static Polynomial byItem(Polynomial index) {
    return index.where(product -> product.stream().anyMatch(s -> s.followsId && !s.followsData));
  }

  private static Set<Object> ways(List<Access> accesses, boolean flat) {
    return accesses.stream()
        .map(access -> flat ? access.index() : Owners.keys(access))
        .collect(Collectors.toSet());
  }

  private static boolean followsId(Polynomial value, Set<Symbol> seen) {
    return value.any(
        s ->
            s.isId()
                || (seen.add(s)
                    && s.operands.stream().anyMatch(operand -> followsId(operand, seen))));
  }

  private static String message(Input input) {
    return input.route() != null
        ? MESSAGE.formatted(input.route().display(), "Read one field and write another")
        : MESSAGE.formatted(
            input.name(),
            "Read from one array and write to another. For scratch, make an array with new in the kernel");
  }

  private static Place place(Access access) {
    return new Place(access.memory(), access.origin().trail(), access.stored() != null);
  }

  private static Mark mark(Place place, String text, List<Site> sites) {
    String exception = IllegalArgumentException.class.getName();
    var site = new Site(sites.size(), exception, Site.Message.TEXT, text, place.trail);
    sites.add(site);
    return new Mark(place.writes ? WRITTEN : READ, site);
  }

  boolean watches(Memory memory) {
    return watched.contains(memory) || twins.containsKey(memory);
  }

  /** Says that no second item may come to the element of a store. */
  void alsoReads(Access store) {
    marks.computeIfPresent(place(store), (unused, mark) -> new Mark(READ | WRITTEN, mark.site));
  }

  /** Adds the marks to a form of the kernel. */
  Kernel apply(Kernel form) {
    return marks.isEmpty() ? form : form.with(Walk.rewrite(form.body(), s -> marked(s, form)));
  }

  private List<Stmt> marked(Stmt statement, Kernel form) {
    List<Stmt> before = new ArrayList<>();
    statement.expressions().forEach(value -> before.addAll(ofLoads(value, form)));
    if (statement instanceof Stmt.Store store) {
      before.addAll(visit(store.memory(), store.index(), store.origin(), true, form));
    } else if (statement instanceof Stmt.Atomic atomic) {
      before.addAll(visit(atomic.memory(), atomic.index(), atomic.origin(), true, form));
    } else if (statement instanceof Stmt.Loop loop) {
      List<Stmt> head = Walk.concat(loop.head(), before);
      return List.of(
          new Stmt.Loop(loop.label(), head, loop.test(), loop.body(), loop.step(), loop.unroll()));
    }
    return Walk.concat(before, List.of(statement));
  }

  /** The marks of those loads in an expression that it goes on to make. */
  private List<Stmt> ofLoads(Expr value, Kernel form) {
    List<Stmt> all = new ArrayList<>();
    List<Expr> operands = value.operands();
    for (int i = 0; i < operands.size(); i++) {
      List<Stmt> inner = ofLoads(operands.get(i), form);
      if (i > 0 && value.isLazy() && !inner.isEmpty()) {
        boolean otherwise =
            i == 2 || (value instanceof Expr.Binary lazy && lazy.operator() == Operator.OR_ELSE);
        Expr test = otherwise ? Build.invert(operands.get(0)) : operands.get(0);
        all.add(new Stmt.If(test, inner, List.of()));
      } else {
        all.addAll(inner);
      }
    }
    if (value instanceof Expr.Load load) {
      all.addAll(visit(load.memory(), load.index(), load.origin(), false, form));
    }
    return all;
  }

  private List<Stmt> visit(Memory memory, Expr index, Origin origin, boolean writes, Kernel form) {
    Mark mark = marks.get(new Place(memory, origin.trail(), writes));
    if (mark == null) {
      return List.of();
    }
    Memory written = twins.getOrDefault(memory, memory);
    if (written.equals(memory)) {
      return visit(memory, index, mark, form);
    }
    Expr place =
        Build.binary(
            Operator.SUBTRACT, Build.binary(Operator.ADD, index, start(memory)), start(written));
    List<Stmt> visit = visit(written, place, mark, form);
    if (!kernel.isFlatBuffer(written)) {
      return visit;
    }
    Expr inside =
        Build.binary(
            Operator.AND_THEN,
            Build.binary(Operator.GREATER_EQUAL, place, Build.ZERO),
            Build.binary(Operator.LESS, place, Expr.Host.of(Expr.Host.Kind.LENGTH, written)));
    return List.of(new Stmt.If(inside, visit, List.of()));
  }

  /** The index of an element of a matrix is already its position in the buffer. */
  private Expr start(Memory memory) {
    return kernel.isFlatBuffer(memory) ? Expr.Host.of(Expr.Host.Kind.START, memory) : Build.ZERO;
  }

  private static List<Stmt> visit(Memory memory, Expr index, Mark mark, Kernel form) {
    var out = new Emitter();
    return out.statements(
        () -> {
          Expr at = out.name("at", index);
          Expr item =
              out.name(
                  "item",
                  Build.binary(Operator.MULTIPLY, Owners.item(form), Build.integer(ALL + 1)));
          Expr first =
              Owners.mark(out, AtomicOperation.COMPARE_AND_EXCHANGE, memory, at, Build.ZERO, item);
          Expr own =
              Build.binary(
                  Operator.OR_ELSE,
                  Build.binary(Operator.EQUAL, first, Build.ZERO),
                  Build.binary(
                      Operator.EQUAL,
                      Build.binary(Operator.AND, first, Build.integer(~ALL)),
                      item));
          Expr flags =
              out.name(
                  "flags",
                  Build.select(
                      own, Build.integer(mark.flags), Build.integer(mark.flags | SEVERAL)));
          Expr now =
              Build.binary(
                  Operator.OR, Owners.mark(out, AtomicOperation.OR, memory, at, flags), flags);
          out.emit(
              Build.when(
                  Build.binary(
                      Operator.EQUAL,
                      Build.binary(Operator.AND, now, Build.integer(ALL)),
                      Build.integer(ALL)),
                  new Stmt.Fault(mark.site, Build.ZERO, Build.ZERO)));
        });
  }
}
