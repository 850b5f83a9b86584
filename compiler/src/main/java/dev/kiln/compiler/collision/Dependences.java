package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.PrintLog;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the accesses whose result depends on the order of the items. */
final class Dependences {
  /** The pairs of accesses grow with the square of a kernel, and each finding costs the launch. */
  private static final int MOST_WORK = 200_000;

  /** What it takes to compare two indexes, beside 1 to pass over a pair. */
  private static final int COMPARISON = 500;

  private static final int MOST_FOUND = 12;

  private final Symbols symbols;
  private final Terms terms;
  private final Kernel kernel;
  private final Set<Integer> dimensions;
  private final Map<List<Object>, Dependence> found = new LinkedHashMap<>();
  private final Predicate<Term> inOrdinaryLaunch = TermTable.tester(Dependences::ordinary);
  private final Examples examples;

  /** The memories, written and other, for which an ordinary launch is refused already. */
  private final Set<List<Object>> shown = new HashSet<>();

  /**
   * The fields of objects that all items store and read. One may be a flag that says the others are
   * ready, but no item can rely on seeing another's stores in order.
   */
  private final Set<Memory> sharedFields = new HashSet<>();

  /** The rows of the accesses that {@link #compareRows} has made. */
  private final IdentityHashMap<Access, List<Term>> rows = new IdentityHashMap<>();

  private int work;

  private Dependences(Symbols symbols, Set<Integer> dimensions) {
    this.symbols = symbols;
    this.dimensions = dimensions;
    terms = symbols.terms;
    kernel = symbols.kernel;
    examples = new Examples(symbols);
  }

  /**
   * Finds them within each memory first.
   *
   * @param dimensions those of which the kernel reads an id
   * @param acrossArrays whether to go on to those for which two inputs must be one array
   */
  static List<Dependence> find(Accesses accesses, Set<Integer> dimensions, boolean acrossArrays) {
    var search = new Dependences(accesses.symbols, dimensions);
    int log = PrintLog.among(search.kernel.inputs());
    Predicate<Memory> isUsers = memory -> log < 0 || memory.input() != log;
    // The result of an atomic can be a lock or a ticket, which orders the items.
    if (Walk.statements(accesses.body, Stmt.Atomic.class).stream()
        .noneMatch(a -> a.result() != null && isUsers.test(a.memory()))) {
      List<Access> sure =
          accesses.all.stream()
              .filter(a -> isUsers.test(a.memory()))
              .filter(
                  a ->
                      a.guard().doubt() != Guard.Doubt.PERHAPS_ONE
                          || !a.guard().path().contains(Polynomial.ZERO))
              .toList();
      sure = KeptParts.without(sure, accesses);
      search.findSharedFields(sure);
      search.compare(sure, (a, b) -> a.memory().equals(b.memory()));
      if (acrossArrays) {
        search.compare(sure, (a, b) -> search.mayAlias(a.memory(), b.memory()));
        search.compareRows(sure);
        search.compareSlices(sure);
      }
    }
    return List.copyOf(search.found.values());
  }

  private void findSharedFields(List<Access> accesses) {
    Set<Memory> stored = new HashSet<>();
    for (Access access : accesses) {
      if (kernel.isColumn(access.memory()) && access.index().spread() == Symbol.Spread.FIXED) {
        (access.stored() == null ? sharedFields : stored).add(access.memory());
      }
    }
    sharedFields.retainAll(stored);
  }

  /** Two rows may be one array, and so may a row and a flat input. */
  private void compareRows(List<Access> accesses) {
    List<Access> placed = new ArrayList<>();
    for (Access access : accesses) {
      FixedRow row = FixedRow.of(access, symbols);
      if (row != null) {
        placed.add(row.access());
        rows.put(row.access(), row.subscripts());
      }
    }
    if (rows.values().stream().anyMatch(subscripts -> !subscripts.isEmpty())) {
      compare(
          placed,
          (a, b) ->
              a.memory().element().equals(b.memory().element())
                  && (!row(a).equals(row(b))
                      || !(row(a).isEmpty() || a.memory().equals(b.memory()))));
    }
  }

  /**
   * One index into two slices of an array reaches two elements, whatever tests or data lead to it.
   * This takes one dependence for each pair of arrays, so it has no limit.
   */
  private void compareSlices(List<Access> accesses) {
    Map<Polynomial, List<Access>> byIndex =
        accesses.stream()
            .filter(a -> a.index().spread() == Symbol.Spread.VARYING)
            .filter(a -> kernel.isFlatBuffer(a.memory()) && !kernel.isColumn(a.memory()))
            .collect(Collectors.groupingBy(Access::index, LinkedHashMap::new, Collectors.toList()));
    Set<List<Object>> seen = new HashSet<>();
    for (List<Access> alike : byIndex.values()) {
      for (Access write : firstInEachMemory(alike, true)) {
        for (Access read : firstInEachMemory(alike, false)) {
          boolean isExact =
              doubt(write, read) == Guard.Doubt.ALL
                  && !write.index().any(s -> !s.exact && !s.isId());
          if (!isExact && mayAlias(write.memory(), read.memory()) && seen.add(pair(write, read))) {
            add(write, read, overlapShifted(write, read), false);
          }
        }
      }
    }
  }

  private static Collection<Access> firstInEachMemory(List<Access> accesses, boolean writes) {
    Map<Memory, Access> first = new LinkedHashMap<>();
    accesses.stream()
        .filter(access -> (access.stored() != null) == writes)
        .forEach(access -> first.putIfAbsent(access.memory(), access));
    return first.values();
  }

  private Term overlapShifted(Access write, Access read) {
    Term shift = shift(write, read);
    return terms.min(
        terms.eq(terms.eq(shift, terms.of(0)), terms.of(0)),
        meet(reached(write), shift, reached(read)));
  }

  /** The elements of a flat array at which an access may lie. */
  private Interval reached(Access access) {
    Term length = terms.leaf(Expr.Host.of(Expr.Host.Kind.LENGTH, access.memory()));
    var all = new Interval(terms.of(0), terms.sub(length, terms.of(1)));
    Interval bounds = symbols.bounds(access.index());
    return bounds == null ? all : all.meet(bounds, terms);
  }

  private List<Term> row(Access access) {
    return rows.getOrDefault(access, List.of());
  }

  private boolean inRows(Access write, Access other) {
    return !row(write).isEmpty() || !row(other).isEmpty();
  }

  private void compare(List<Access> accesses, BiPredicate<Access, Access> mayMeet) {
    for (int w = 0; w < accesses.size(); w++) {
      Access write = accesses.get(w);
      for (int o = 0; write.stored() != null && o < accesses.size(); o++) {
        Access other = accesses.get(o);
        if (++work > MOST_WORK || found.size() >= MOST_FOUND) {
          return;
        } else if (write.phase() == other.phase()
            && mayMeet.test(write, other)
            && conflict(write, other)) {
          work += COMPARISON;
          if (doubt(write, other) != Guard.Doubt.PERHAPS_ONE) {
            atOneElement(write, other, o < w);
            atADistance(write, other);
            inStretches(write, other);
          }
          byExample(write, other);
          if (o != w && write.memory().equals(other.memory())) {
            inOneObject(write, other);
            inOneRow(write, other);
            inSharedObject(write, other);
          }
        }
      }
    }
  }

  private boolean mayAlias(Memory a, Memory b) {
    return !a.equals(b)
        && a.space() == Memory.Space.GLOBAL
        && b.space() == Memory.Space.GLOBAL
        && kernel.inputs().get(a.input()).type().equals(kernel.inputs().get(b.input()).type());
  }

  /** Plain stores do not conflict: they may all store the same, and any one of them may stay. */
  private static boolean conflict(Access write, Access other) {
    return other.stored() == null
        || (write.update() != null
            && (other.update() == null || !other.update().commutesWith(write.update())));
  }

  /** Both have one index, which ignores a dimension. */
  private void atOneElement(Access write, Access other, boolean otherIsFirst) {
    Polynomial index = write.index();
    boolean everyItem = doubt(write, other) == Guard.Doubt.ALL;
    // Under unrelated tests, the data may see to it that only one of the two ever runs.
    boolean related = write.guard().implies(other.guard()) || other.guard().implies(write.guard());
    if (!index.equals(other.index()) || !related) {
      return;
    } else if (write.update() == null && write.stored() != null) {
      // A flag is the same whoever sets it, and an item that stores first may read its own value.
      if ((write.stored().spread() != Symbol.Spread.VARYING
              && !(otherIsFirst
                  && sharedFields.size() > 1
                  && sharedFields.contains(write.memory())))
          || !(otherIsFirst || (everyItem && !kernel.grouped()))) {
        return;
      }
    }
    List<Symbol> moving =
        index.symbols().stream().filter(s -> s.spread == Symbol.Spread.VARYING).toList();
    Expr.Id.Kind kind = kindOfIds(write, other);
    for (int d = 0; kind != null && d < (kernel.grouped() ? 1 : kernel.indexes()); d++) {
      Symbol id = symbols.idSymbol(kind, d);
      Interval items = write.guard().range(id).hull(other.guard().range(id), terms);
      Term when = terms.min(together(write, other, id), terms.eq(shift(write, other), terms.of(0)));
      if (moving.stream().allMatch(s -> s.isId() && !kernel.grouped() && !s.equals(id))) {
        add(write, other, terms.min(when, items.holds(2, terms)), dimensions.contains(d));
      } else if (moving.size() == 1
          && moving.get(0).isPartOf(id)
          && everyItem
          && write.guard().ranges().equals(other.guard().ranges())
          && write.guard().reached().equals(other.guard().reached())) {
        Term divisor = symbols.term(moving.get(0).operands.get(1));
        Term shared =
            moving.get(0).operation == Operator.DIVIDE
                ? terms.min(terms.le(terms.of(2), divisor), items.holds(3, terms))
                : terms.le(divisor, items.width(terms));
        add(write, other, terms.min(when, shared), true);
      }
    }
  }

  /** The one kind of id that the tests before both are about, and that moves within the memory. */
  private Expr.Id.@Nullable Kind kindOfIds(Access write, Access other) {
    Set<Expr.Id.Kind> kinds = new HashSet<>();
    for (Access access : List.of(write, other)) {
      access.guard().ranges().keySet().stream()
          .filter(Symbol::isId)
          .forEach(id -> kinds.add(((Expr.Id) id.operation).kind()));
    }
    return write.memory().isBuffer() && Set.of(Expr.Id.Kind.GLOBAL_ID).containsAll(kinds)
        ? Expr.Id.Kind.GLOBAL_ID
        : Set.of(Expr.Id.Kind.LOCAL_ID).containsAll(kinds) ? Expr.Id.Kind.LOCAL_ID : null;
  }

  /** The index of the write for one item is that of the other access for another. */
  private void atADistance(Access write, Access other) {
    for (int d = 0; doubt(write, other) == Guard.Doubt.ALL && d < kernel.indexes(); d++) {
      Symbol id = symbols.idSymbol(Expr.Id.Kind.GLOBAL_ID, d);
      Polynomial stride = write.index().strideOf(id);
      Polynomial gap = write.index().minus(other.index());
      Interval writers = write.guard().range(id);
      Interval others = other.guard().range(id);
      Term when = together(write, other, id);
      Term shift = shift(write, other);
      if (stride.equals(Polynomial.ZERO)
          || write.index().any(s -> s.spread == Symbol.Spread.VARYING && !s.isId())) {
        continue;
      }
      int neighbour = gap.equals(stride) ? 1 : gap.plus(stride).equals(Polynomial.ZERO) ? -1 : 0;
      Polynomial mirrored = gap.minus(stride.times(Polynomial.of(List.of(id), 2)));
      if (neighbour != 0 && (shift.equals(terms.of(0)) || !stride.isExact())) {
        add(
            write,
            other,
            terms.all(
                when, terms.eq(shift, terms.of(0)), meet(writers, terms.of(neighbour), others)),
            true);
      } else if (gap.isExact() && stride.isExact()) {
        Term elements = terms.add(symbols.term(gap), shift);
        Term steps = quotient(elements, symbols.term(stride));
        Term whole = terms.eq(terms.mul(steps, symbols.term(stride)), elements);
        add(
            write,
            other,
            terms.all(
                when,
                whole,
                terms.eq(terms.eq(steps, terms.of(0)), terms.of(0)),
                meet(writers, steps, others)),
            false);
      } else if (mirrored.isExact() && stride.equals(Polynomial.ONE)) {
        // As in a[i] = a[n - 1 - i]. The middle item meets only itself.
        Term sum = terms.sub(terms.of(0), terms.add(symbols.term(mirrored), shift));
        var partners = new Interval(terms.sub(sum, others.high()), terms.sub(sum, others.low()));
        add(write, other, terms.min(when, writers.meet(partners, terms).holds(2, terms)), false);
      }
    }
  }

  /** Loops walk stretches of elements, and those of two neighbours overlap. */
  private void inStretches(Access write, Access other) {
    if (doubt(write, other) != Guard.Doubt.ALL
        || kernel.indexes() != 1
        || Stream.of(write, other).noneMatch(a -> a.index().any(s -> s.isTurn))
        || examples.mayChangeNothing(write)) {
      return;
    }
    Symbol id = symbols.idSymbol(Expr.Id.Kind.GLOBAL_ID, 0);
    Polynomial stride = write.index().strideOf(id);
    Interval ours = stretch(write, stride.times(Polynomial.of(id)));
    Interval theirs = stretch(other, stride.times(Polynomial.of(id)));
    if (ours == null || theirs == null || !stride.isExact()) {
      return;
    }
    Term overlap = terms.of(0);
    for (Term step : List.of(terms.of(1), terms.of(-1))) {
      Term way = terms.sub(shift(write, other), terms.mul(step, symbols.term(stride)));
      Term neighbours = meet(write.guard().range(id), step, other.guard().range(id));
      overlap = terms.max(overlap, terms.min(neighbours, meet(ours, way, theirs)));
    }
    Term valid = terms.min(symbols.valid(write.index()), symbols.valid(other.index()));
    add(write, other, terms.all(valid, together(write, other, id), overlap), false);
  }

  /** The elements that an item reaches, counted from a start; null unless they have no gaps. */
  private @Nullable Interval stretch(Access access, Polynomial start) {
    Polynomial rest = access.index().minus(start);
    Polynomial fixed = rest.where(product -> product.stream().allMatch(s -> s.exact));
    Polynomial moving = rest.minus(fixed);
    var first = new Interval(symbols.term(fixed), symbols.term(fixed));
    for (int sign : new int[] {1, -1}) {
      Symbol turn = moving.times(Polynomial.of(sign)).asSymbol();
      if (turn != null && turn.isTurn) {
        return first.plus(access.guard().range(turn).times(terms.of(sign), terms), terms);
      }
    }
    return moving.equals(Polynomial.ZERO) ? first : null;
  }

  /** Any other two indexes, if some of the first or last items show that they meet. */
  private void byExample(Access write, Access other) {
    List<Symbol> ours = lists(write);
    List<Symbol> theirs = lists(other);
    boolean twoLists =
        write.memory().equals(other.memory())
            && ours.size() == 1
            && theirs.size() == 1
            && !ours.equals(theirs);
    // In a[i] = a[k], the item that writes what the others read leaves it as it is.
    boolean spreads =
        other.index().spread() != Symbol.Spread.VARYING
            && Accesses.isElement(
                Objects.requireNonNull(write.stored()), write.memory(), other.index());
    if (!spreads && !shown.contains(pair(write, other)) && (twoLists || ours.equals(theirs))) {
      Term when = examples.meeting(write, other, shift(write, other), inOrdinaryLaunch);
      if (when != null && twoLists) {
        int a = list(ours.get(0)).input();
        int b = list(theirs.get(0)).input();
        String advice =
            "%s and %s hold the same objects. Read one field and write another"
                .formatted(name(list(ours.get(0))), name(list(theirs.get(0))));
        found.putIfAbsent(
            List.of(a, b, when), new Dependence(a, b, when, false, finding(write, other, advice)));
      } else if (when != null) {
        add(write, other, when, false);
      }
    }
    if (!spreads
        && ours.equals(theirs)
        && write.memory().equals(other.memory())
        && write.memory().isBuffer()) {
      add(write, other, examples.solved(write, other), false);
    }
  }

  private List<Object> pair(Access write, Access other) {
    return List.of(write.memory(), row(write), other.memory(), row(other));
  }

  /** Each item has its own object of a list, unless the launch finds one there twice. */
  private void inOneObject(Access write, Access other) {
    List<Symbol> lists = lists(write);
    if (lists.size() == 1
        && write.index().equals(other.index())
        && write.index().spread() == Symbol.Spread.VARYING) {
      Memory list = list(lists.get(0));
      String advice = "Give each item its own object: " + name(list) + " holds one twice";
      int column = write.memory().input();
      found.putIfAbsent(
          List.of(column, list),
          new Dependence(column, list.input(), terms.of(1), false, finding(write, other, advice)));
    }
  }

  /** The same for a row of a matrix, or an array in a field, if all use the same places in it. */
  private void inOneRow(Access write, Access other) {
    Memory rows = write.memory();
    Polynomial place =
        write.index().where(product -> product.stream().noneMatch(Symbol::isRowPitch));
    if (rows.isBuffer()
        && !kernel.isFlatBuffer(rows)
        && write.index().equals(other.index())
        && write.index().spread() == Symbol.Spread.VARYING
        && place.spread() != Symbol.Spread.VARYING
        && doubt(write, other) == Guard.Doubt.ALL
        && !write.isFlag()) {
      String advice = "Give each item its own array: " + name(rows) + " has the same one twice";
      Term several = terms.le(terms.of(2), terms.leaf(Expr.Host.range(Expr.Host.Kind.SIZE, 0)));
      found.putIfAbsent(
          List.of(rows),
          new Dependence(
              rows.input(), Dependence.ROWS, several, false, finding(write, other, advice)));
    }
  }

  /** Each item writes its own object of a list, which may also be one that they all read. */
  private void inSharedObject(Access write, Access other) {
    List<Symbol> lists = lists(write);
    Symbol shared = other.index().asSymbol();
    if (lists.size() == 1
        && kernel.indexes() == 1
        && shared != null
        && shared.operation instanceof Expr.Host number
        && kernel.inputs().get(number.number()).isNumberOfObject()
        && doubt(write, other) == Guard.Doubt.ALL
        && write.guard().ranges().isEmpty()
        && other.guard().ranges().isEmpty()
        && !examples.mayChangeNothing(write)) {
      Symbol id = symbols.idSymbol(Expr.Id.Kind.GLOBAL_ID, 0);
      if (write.index().equals(Polynomial.of(id).times(Polynomial.of(lists.get(0))))) {
        Memory list = list(lists.get(0));
        Term when = terms.min(together(write, other, id), write.guard().range(id).holds(2, terms));
        String advice =
            "%s is one of %s. Skip that object, or pass a copy of it"
                .formatted(kernel.inputs().get(number.number()).display(), name(list));
        found.putIfAbsent(
            List.of(list, number),
            new Dependence(
                list.input(), number.number(), when, false, finding(write, other, advice)));
      }
    }
  }

  private static Memory list(Symbol pitch) {
    return (Memory) Objects.requireNonNull(pitch.operands.get(0).asSymbol()).operation;
  }

  /** Where the objects of one list lie says nothing about those of another. */
  private static List<Symbol> lists(Access access) {
    return access.index().symbols().stream()
        .filter(s -> s.isRowPitch() && !s.operands.isEmpty())
        .toList();
  }

  private Term meet(Interval writers, Term steps, Interval others) {
    return writers.plus(new Interval(steps, steps), terms).meet(others, terms).holds(1, terms);
  }

  /** Rounds towards zero. */
  private Term quotient(Term a, Term b) {
    Term zero = terms.of(0);
    Term sign = terms.sub(terms.mul(terms.le(zero, b), terms.of(2)), terms.of(1));
    Term dividend = terms.mul(a, sign);
    Term divisor = terms.mul(b, sign);
    return divisor.equals(terms.of(1))
        ? dividend
        : terms.sub(terms.div(dividend, divisor), terms.div(terms.sub(zero, dividend), divisor));
  }

  /** The condition that both run, for items that agree in all but one id. */
  private Term together(Access write, Access other, Symbol moving) {
    Term all = terms.min(write.guard().isReached(terms), other.guard().isReached(terms));
    for (Symbol symbol : write.guard().ranges().keySet()) {
      if (!symbol.equals(moving)) {
        all =
            terms.min(
                all, meet(write.guard().range(symbol), terms.of(0), other.guard().range(symbol)));
      }
    }
    return all;
  }

  /** How far the written array starts after the other, if they are slices of one. */
  private Term shift(Access write, Access other) {
    return kernel.isFlatBuffer(write.memory()) && !inRows(write, other)
        ? terms.sub(start(write.memory()), start(other.memory()))
        : terms.of(0);
  }

  private Term start(Memory memory) {
    return terms.leaf(Expr.Host.of(Expr.Host.Kind.START, memory));
  }

  private static Guard.Doubt doubt(Access a, Access b) {
    return a.guard().with(b.guard().doubt()).doubt();
  }

  /** Only a kernel that is plainly meant for several items can be refused by the build. */
  private void add(Access write, Access other, Term when, boolean plainly) {
    boolean sameName = write.memory().equals(other.memory()) && !inRows(write, other);
    Finding finding = finding(write, other, advice(write, other));
    boolean ordinarily = inOrdinaryLaunch.test(when);
    boolean always = sameName && (when.alwaysHolds() || (plainly && ordinarily));
    if (ordinarily) {
      shown.add(pair(write, other));
    }
    if (!terms.eq(when, terms.of(0)).alwaysHolds()) {
      int a = write.memory().input();
      int b = other.memory().input();
      found.putIfAbsent(
          List.of(pair(write, other), when),
          new Dependence(a, b, row(write), row(other), when, always, finding));
    }
  }

  private Finding finding(Access write, Access other, String advice) {
    List<Position> trail = write.origin().inUserCode(kernel);
    Position there = other.origin().inUserCode(kernel).get(0);
    return new Finding(
        Problem.DEPENDENCE,
        List.of(
            name(write.memory()),
            trail.get(0).fileAndLine(),
            other.stored() == null
                ? "reads"
                : other.update() == null ? "overwrites" : "updates with another operator",
            !row(other).isEmpty()
                ? " through a row of " + other.memory().name() + ", which is the same array,"
                : write.memory().equals(other.memory())
                    ? ""
                    : " through " + other.memory().name() + ", which is the same array,",
            there.fileAndLine(),
            advice),
        trail);
  }

  private String name(Memory memory) {
    Route route = memory.input() < 0 ? null : kernel.inputs().get(memory.input()).route();
    return route == null ? memory.name() : route.display();
  }

  /** A launch in which every size, length and bound is the same round number. */
  private static long ordinary(Expr.Host value) {
    return value.kind() == Expr.Host.Kind.ORIGIN || value.kind() == Expr.Host.Kind.START ? 0 : 1024;
  }

  private String advice(Access write, Access other) {
    if (kernel.isColumn(write.memory()) && write.index().spread() == Symbol.Spread.FIXED) {
      return "All work-items share this object. Make one for each with new in the kernel, or only update its field with +=, Math.max or the like";
    } else if (kernel.isColumn(write.memory()) && !write.index().equals(other.index())) {
      return "Read one field and write another, and copy it back in a second launch";
    } else if (write.memory().equals(other.memory())
        && !inRows(write, other)
        && write.index().spread() == Symbol.Spread.VARYING
        && other.index().spread() == Symbol.Spread.FIXED) {
      return "Read that element before the launch, or skip the item that writes it";
    } else if (inRows(write, other)
        || !write.index().equals(other.index())
        || !write.memory().equals(other.memory())) {
      return write.memory().isBuffer()
          ? "Read from one array and write to another. For a running total, use a scan"
          : "Put a barrier() between the two";
    }
    return write.update() != null
        ? "Update the element with one operator, and set or read it in another launch"
        : "To claim a slot, write out[Atomics.add(count, 0, 1)] = v. To combine values, use +=, Math.max or the like and do not read the element, or return them from a @Reduce kernel";
  }
}
