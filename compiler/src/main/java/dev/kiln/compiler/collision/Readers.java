package dev.kiln.compiler.collision;

import static dev.kiln.compiler.collision.Marks.READ;
import static dev.kiln.compiler.collision.Marks.WRITTEN;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.RecordType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Faults when one item reads what another writes, where that is easy to overlook: in a field that
 * is reached in two ways, as {@code p.x} and {@code p.next.x}, in a static array that serves as
 * scratch, and where data decide which elements of an array are made from which others.
 */
final class Readers {
  /** How many reads of an array are compared with each write. */
  private static final int REACH = 64;

  private static final String MESSAGE =
      "One work-item read '%s' where another wrote it, so the result would depend on their timing. %s";

  private static final String TWICE =
      "The launch reads that array under another name too. Pass a copy of it for reading";

  private record Place(Memory memory, List<Position> trail, boolean writes) {}

  private record Mark(int flags, Site site) {}

  /** With the condition under which a launch can do without the marks. */
  private final Map<Memory, Term> watched = new LinkedHashMap<>();

  private final Map<Place, Mark> marks = new HashMap<>();

  /** Those that are watched because they are reached twice. */
  private final Set<Memory> twins = new HashSet<>();

  private final Map<Memory, Boolean> reporting = new HashMap<>();
  private final Accesses accesses;
  private final Terms terms;
  private final Kernel kernel;
  private final Map<Memory, List<Access>> byMemory;
  private final UsedReads uses;

  Readers(Accesses accesses) {
    this.accesses = accesses;
    terms = accesses.symbols.terms;
    kernel = accesses.symbols.kernel;
    uses = new UsedReads(accesses);
    byMemory =
        accesses.all.stream()
            .filter(access -> access.memory().isBuffer() && !access.origin().trail().isEmpty())
            .filter(access -> !accesses.isInTile(access))
            .collect(
                Collectors.groupingBy(Access::memory, LinkedHashMap::new, Collectors.toList()));
  }

  /** Gives the memories to watch, and when they need not be, and adds a site for each access. */
  Map<Memory, Term> find(List<Site> sites) {
    byMemory.forEach(
        (memory, all) -> {
          Term apart = terms.eq(needsWatching(memory, all), terms.of(0));
          if (!apart.alwaysHolds()) {
            // Its marks also stand in for those of the owners, which data decide.
            watched.put(
                memory, all.stream().allMatch(a -> Owners.keys(a).isEmpty()) ? apart : terms.of(0));
            String text = message(kernel.inputs().get(memory.input()));
            all.forEach(
                access -> marks.computeIfAbsent(place(access), at -> mark(at, text, sites)));
          }
        });
    return watched;
  }

  /**
   * Gives the memories whose reads need watching if another, written one is the same array, and
   * adds their sites. It watches those that the launch does reach twice.
   */
  Set<Memory> findTwins(Set<Integer> shared, List<Site> sites) {
    List<Memory> arrays = byMemory.keySet().stream().filter(m -> !kernel.isColumn(m)).toList();
    Set<Memory> found = new LinkedHashSet<>();
    for (Memory target : arrays) {
      List<Access> writes = of(target).stream().filter(a -> a.stored() != null).toList();
      List<Memory> sources =
          arrays.stream()
              .filter(source -> !writes.isEmpty() && !source.equals(target))
              .filter(source -> source.element().equals(target.element()))
              .filter(source -> inOnePhase(both(target, source)))
              .filter(
                  source ->
                      passesOn(of(source).stream().filter(a -> a.stored() == null).toList(), writes)
                          .mayHold())
              .toList();
      if (sources.isEmpty()) {
        continue;
      }
      found.addAll(sources);
      Site site = mark(place(writes.get(0)), MESSAGE.formatted(target.name(), TWICE), sites).site;
      for (Memory source : sources) {
        if (shared.contains(target.input()) && shared.contains(source.input())) {
          for (Access access : both(target, source)) {
            twins.add(access.memory());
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

  private Term needsWatching(Memory memory, List<Access> all) {
    List<Access> reads = all.stream().filter(access -> access.stored() == null).toList();
    List<Access> writes = all.stream().filter(access -> access.stored() != null).toList();
    if (reads.isEmpty() || writes.isEmpty() || !inOnePhase(all)) {
      return terms.of(0);
    } else if (kernel.isColumn(memory)) {
      return writes.stream().allMatch(uses::movesOneWay) && reads.stream().noneMatch(uses::isUsed)
          ? passesOn(reads, writes)
          : terms.of(isReachedTwoWays(memory, reads, writes) ? 1 : 0);
    }
    boolean isScratch =
        kernel.inputs().get(memory.input()).source() == Input.Source.STATIC
            && !(writes.stream().allMatch(Access::isFlag)
                && (ways(all, true).size() == 1
                    || writes.stream().map(Access::stored).distinct().count() == 1))
            && !writes.stream().allMatch(write -> write.index().restsOn(Symbol::isId));
    if (isScratch) {
      return terms.of(1);
    } else if (memory.element() instanceof RecordType) {
      var kept = new KeptParts(accesses);
      return passesOn(reads.stream().filter(read -> !kept.areAllOf(read, writes)).toList(), writes);
    }
    return passesOn(reads, writes);
  }

  private boolean isReachedTwoWays(Memory column, List<Access> reads, List<Access> writes) {
    // Within an array in a field, only the way to the array counts.
    Set<Object> readWays = ways(reads, kernel.isFlatBuffer(column));
    Set<Object> writeWays = ways(writes, kernel.isFlatBuffer(column));
    return !writeWays.containsAll(readWays)
        || (writeWays.size() > 1 && !writes.stream().allMatch(Access::isFlag));
  }

  /**
   * The launches in which one item may read what another writes, as in {@code a[i] = a[from[i]]}.
   */
  private Term passesOn(List<Access> reads, List<Access> writes) {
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
    boolean byData =
        writes.stream()
            .filter(write -> !write.settles())
            .anyMatch(
                write ->
                    (write.update() == null ? elsewhere : used)
                        .stream().limit(REACH).anyMatch(read -> dataDecide(write, read)));
    return byData ? terms.of(1) : byNeighbours(reads, writes, written);
  }

  private Term byNeighbours(List<Access> reads, List<Access> writes, List<Polynomial> written) {
    boolean repeated = reporting.computeIfAbsent(writes.get(0).memory(), uses::reportsChanges);
    List<Access> stores = writes.subList(0, Math.min(writes.size(), REACH));
    var relaxations = new Relaxations(accesses, uses, stores);
    Term when = terms.of(0);
    for (Access write : stores) {
      for (Access read : reads.subList(0, Math.min(reads.size(), REACH))) {
        if (dataDecide(write, read)
            && (repeated ? relaxations.prevents(write, read) : relaxations.spreads(write, read))) {
          return terms.of(1);
        }
        Term meet =
            Neighbours.mayMeet(write, read, written.contains(read.index()), accesses.symbols);
        if (meet.mayHold()
            && (uses.isUsed(read) || !isHarmless(write, read, repeated, relaxations))) {
          when = terms.max(when, meet);
        }
      }
    }
    return when;
  }

  /** The forms in which it does not matter who came first. */
  private static boolean isHarmless(
      Access write, Access read, boolean repeated, Relaxations relaxations) {
    // What an item strikes out in a sieve, the one that struck out the item does too.
    if (write.isFlag() && walks(write.index())) {
      return true;
    }
    boolean needsNoReport =
        write.isFlag()
            ? Relaxations.isWave(write)
            : Neighbours.allReach(read, write) || Neighbours.allReach(write, read);
    return (repeated || needsNoReport) && relaxations.converges(write, read);
  }

  /** Whether an index from data may make the two meet. */
  private static boolean dataDecide(Access write, Access read) {
    Polynomial row = byItem(write.index());
    // Whatever is added to the start of an item's own row is taken to lie in that row.
    return !read.index().equals(write.index())
        && !walks(write.index())
        && !walks(read.index())
        && Stream.of(write, read).anyMatch(access -> access.index().any(s -> s.followsData))
        && (!row.equals(byItem(read.index())) || row.isConstant() || row.asSymbol() != null);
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

  private static String message(Input input) {
    return input.route() != null
        ? MESSAGE.formatted(input.route().display(), "Read one field and write another")
        : MESSAGE.formatted(
            input.name(),
            "Read from one array and write to another. If each element needs those before it, launch once for each. If elements only move one way, set a flag on each change and repeat the launch until none is set. For scratch, make an array with new in the kernel");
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
    return watched.containsKey(memory) || twins.contains(memory);
  }

  /** Says that no second item may come to the element of a store. */
  void alsoReads(Access store) {
    marks.computeIfPresent(place(store), (unused, mark) -> new Mark(READ | WRITTEN, mark.site));
  }

  /** Adds the marks to a form of the kernel, for the launches in which some conditions hold. */
  Kernel apply(Kernel form, Predicate<Term> holds) {
    Map<Place, Mark> needed = new HashMap<>(marks);
    needed
        .keySet()
        .removeIf(
            at ->
                !twins.contains(at.memory)
                    && holds.test(Objects.requireNonNull(watched.get(at.memory))));
    return needed.isEmpty() ? form : form.with(Touch.before(form.body(), t -> marked(t, needed)));
  }

  private List<Stmt> marked(Touch touch, Map<Place, Mark> needed) {
    Memory memory = touch.memory();
    Mark mark = needed.get(new Place(memory, touch.origin().trail(), touch.writes()));
    if (mark == null) {
      return List.of();
    }
    int flags = mark.flags | Marks.STRICT;
    return twins.contains(memory)
        ? Marks.inBuffer(kernel, memory, touch.index(), flags, mark.site)
        : Marks.in(kernel, Owners.of(memory), touch.index(), flags, mark.site);
  }
}
