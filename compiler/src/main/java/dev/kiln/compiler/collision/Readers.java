package dev.kiln.compiler.collision;

import dev.kiln.compiler.collision.Marking.Mark;
import dev.kiln.compiler.collision.Marking.Place;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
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
 * Chooses the accesses that get {@link Marks}. All launches mark those where a dependence is easy
 * to overlook: in a field that is reached in two ways, as {@code p.x} and {@code p.next.x}, in a
 * static array that serves as scratch, and where data decide which elements of an array are made
 * from which others. Any others that are not proved apart are doubts, which some launches mark.
 */
final class Readers {
  private static final String TWICE =
      "The launch reads that array under another name too. Pass a copy of it for reading";

  /** With the condition under which a launch can do without the marks. */
  private final Map<Memory, Term> watched = new LinkedHashMap<>();

  private final Map<Place, Mark> marks = new HashMap<>();

  /** The marks of the doubts. */
  private final Map<Place, Mark> samples = new HashMap<>();

  /** Those that are watched because they are reached twice. */
  private final Set<Memory> aliased = new HashSet<>();

  private final Map<Memory, Stores> stores = new LinkedHashMap<>();
  private final Terms terms;
  private final Kernel kernel;
  private final Map<Memory, List<Access>> byMemory;
  private final UsedReads uses;

  /** Whether items wait for each other, which may order what they do. */
  private final boolean waits;

  Readers(Accesses accesses, Set<Integer> dimensions) {
    terms = accesses.symbols.terms;
    kernel = accesses.symbols.kernel;
    uses = new UsedReads(accesses);
    waits = Walk.has(kernel.body(), Stmt.Sync.class) || TileStep.isIn(kernel.body());
    byMemory =
        KeptParts.without(accesses.all, accesses).stream()
            .filter(access -> access.memory().isBuffer() && !access.origin().trail().isEmpty())
            .filter(access -> !accesses.isInTile(access))
            .collect(
                Collectors.groupingBy(Access::memory, LinkedHashMap::new, Collectors.toList()));
    byMemory.forEach(
        (memory, all) -> {
          if (all.stream().anyMatch(access -> access.stored() != null)) {
            stores.put(memory, new Stores(all, accesses, uses, dimensions));
          }
        });
  }

  /** Gives the memories to watch, and when they need not be, and adds a site for each access. */
  Map<Memory, Term> find(Set<Integer> shared, List<Site> sites) {
    stores.forEach(
        (memory, writes) -> {
          List<Access> all = of(memory);
          List<Access> steps = writes.clashes().steps(!reads(memory).isEmpty());
          List<Access> turns = inOnePhase(all) ? writes.turns() : List.of();
          Term apart = terms.eq(needsWatching(memory, writes, !steps.isEmpty()), terms.of(0));
          if (apart.alwaysHolds() && turns.isEmpty()) {
            return;
          }
          Term owned = writes.owned();
          if (!apart.alwaysHolds() && writes.all.stream().anyMatch(Owners::marks)) {
            apart = terms.of(0); // Its marks also stand in for those of the owners.
          } else if (!turns.isEmpty()) {
            apart = shared.contains(memory.input()) ? terms.of(0) : terms.min(apart, owned);
          }
          watched.put(memory, apart);
          // A store that changes nothing matters only if another item's store came before it.
          add(
              marks,
              all.stream().filter(access -> !writes.testsLevel(access)).toList(),
              sites,
              owned.mayHold());
          Stream.concat(steps.stream(), turns.stream()).forEach(this::alsoReads);
          if (all.size() == 1 && !turns.isEmpty() && !shared.contains(memory.input())) {
            judgeOnlyBreaches(turns.get(0));
          }
        });
    return watched;
  }

  /** Lets items meet at an update that has one of the {@link Provisos}, while all keep to it. */
  private void judgeOnlyBreaches(Access store) {
    if (Provisos.of(Objects.requireNonNull(store.update()).steps().get(0)) != null) {
      Mark mark = Objects.requireNonNull(marks.get(Place.of(store)));
      marks.put(Place.of(store), new Mark(mark.flags() & ~Marks.STRICT, mark.site(), false));
      marks.put(new Place(store.memory(), Provisos.ofBreach(store.origin()).trail(), true), mark);
    }
  }

  /** Gives the doubts about arrays that are not always watched, and adds their sites. */
  Map<Memory, Stores.Doubt> findDoubts(List<Site> sites) {
    Map<Memory, Stores.Doubt> doubts = new LinkedHashMap<>();
    stores.forEach(
        (memory, writes) -> {
          if (waits || !watched.getOrDefault(memory, terms.of(1)).mayHold()) {
            return;
          }
          Stores.Doubt doubt = writes.doubt(kernel.isColumn(memory) ? List.of() : reads(memory));
          if (doubt.reads().isEmpty()) {
            Stores.Doubt clashes = writes.clashes().doubt();
            doubt = new Stores.Doubt(clashes.proved(), doubt.likely(), clashes.reads());
          }
          doubts.put(memory, doubt);
          if (!doubt.reads().isEmpty()) {
            add(
                samples,
                Stream.concat(doubt.reads().stream(), writes.all.stream()).toList(),
                sites,
                true);
            for (Access read : doubt.reads()) {
              samples.computeIfPresent(
                  Place.of(read), (at, mark) -> Mark.strict(Marks.READ, mark.site()));
            }
          }
        });
    return doubts;
  }

  /**
   * Gives the memories whose reads need watching if another, written one is the same array, and
   * adds their sites. It watches those that the launch does reach twice.
   */
  Set<Memory> findAliases(Set<Integer> shared, List<Site> sites) {
    List<Memory> arrays = byMemory.keySet().stream().filter(m -> !kernel.isColumn(m)).toList();
    Set<Memory> found = new LinkedHashSet<>();
    for (Memory target : arrays) {
      Stores writes = stores.get(target);
      if (writes == null) {
        continue;
      }
      List<Memory> sources =
          arrays.stream()
              .filter(source -> !source.equals(target) && source.element().equals(target.element()))
              .filter(source -> inOnePhase(both(target, source)))
              .filter(
                  source ->
                      writes.suspicion(reads(source)).mayHold()
                          || clash(writes, source)
                          || (!waits && writes.mayMeetAlias(reads(source))))
              .toList();
      if (sources.isEmpty()) {
        continue;
      }
      found.addAll(sources);
      Site site = site(writes.all.get(0), Marks.message(target.name(), TWICE), sites);
      for (Memory source : sources) {
        if (shared.contains(target.input()) && shared.contains(source.input())) {
          boolean clashes = clash(writes, source);
          for (Access access : both(target, source)) {
            aliased.add(access.memory());
            // Of two kinds of stores that clash, one counts as the reads of the other.
            marks.putIfAbsent(
                Place.of(access),
                clashes && access.memory().equals(source)
                    ? Mark.strict(Marks.READ, site)
                    : Mark.of(access, site, false));
          }
        }
      }
    }
    return found;
  }

  private boolean clash(Stores writes, Memory alias) {
    return stores.containsKey(alias) && writes.mayClashWithAlias(stores.get(alias));
  }

  private List<Access> reads(Memory memory) {
    return of(memory).stream().filter(access -> access.stored() == null).toList();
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

  private Term needsWatching(Memory memory, Stores own, boolean hasSteps) {
    List<Access> all = of(memory);
    List<Access> reads = reads(memory);
    List<Access> writes = own.all;
    if (!inOnePhase(all)) {
      return terms.of(0);
    } else if (hasSteps || own.showAtOneKey(reads)) {
      return terms.of(1);
    } else if (reads.isEmpty()) {
      return terms.of(0);
    } else if (kernel.isColumn(memory)) {
      // In an object that all items share, a field may be filled on demand.
      boolean shared =
          reads.stream().anyMatch(r -> r.index().spread() == Symbol.Spread.FIXED && uses.isUsed(r));
      return writes.stream().allMatch(uses::movesOneWay) && reads.stream().noneMatch(uses::isUsed)
          ? own.suspicion(reads)
          : terms.of(shared || isReachedTwoWays(memory, reads, writes) ? 1 : 0);
    }
    boolean isScratch =
        kernel.inputs().get(memory.input()).source() == Input.Source.STATIC
            && !(writes.stream().allMatch(Access::isFlag)
                && (ways(all, true).size() == 1
                    || writes.stream().map(Access::stored).distinct().count() == 1))
            && !writes.stream().allMatch(write -> write.index().restsOn(Symbol::isId));
    return isScratch ? terms.of(1) : own.suspicion(reads);
  }

  private boolean isReachedTwoWays(Memory column, List<Access> reads, List<Access> writes) {
    // Within an array in a field, only the way to the array counts.
    Set<Object> readWays = ways(reads, kernel.isFlatBuffer(column));
    Set<Object> writeWays = ways(writes, kernel.isFlatBuffer(column));
    return !writeWays.containsAll(readWays)
        || (writeWays.size() > 1 && !writes.stream().allMatch(Access::isFlag));
  }

  private static Set<Object> ways(List<Access> accesses, boolean flat) {
    return accesses.stream()
        .map(access -> flat ? access.index() : Owners.keys(access))
        .collect(Collectors.toSet());
  }

  private static String message(Input input) {
    return input.route() != null
        ? Marks.message(input.route().display(), "Read one field and write another")
        : Marks.message(
            input.name(),
            "Read from one array and write to another. Change an element that items share by one +=, Math.max or the like, or by Atomics if any order will do. If each element needs those before it, launch once for each. If elements only move one way, set a flag on each change and repeat the launch until none is set. For scratch, make an array with new in the kernel");
  }

  private void add(Map<Place, Mark> all, List<Access> some, List<Site> sites, boolean ifChanged) {
    String text = message(kernel.inputs().get(some.get(0).memory().input()));
    for (Access access : some) {
      all.computeIfAbsent(
          Place.of(access), unused -> Mark.of(access, site(access, text, sites), ifChanged));
    }
  }

  static Site site(Access access, String text, List<Site> sites) {
    String exception = IllegalArgumentException.class.getName();
    var site =
        new Site(sites.size(), exception, Site.Message.MEETING, text, access.origin().trail());
    sites.add(site);
    return site;
  }

  /** Whether it is no harm if two items both make a read and then both store there. */
  boolean mayGoStale(Access read) {
    Stores writes = stores.get(read.memory());
    return writes != null && (writes.mayBeLost() || writes.testsLevel(read));
  }

  boolean watches(Memory memory) {
    return watched.containsKey(memory) || aliased.contains(memory);
  }

  /** Says that no second item may come to the element of a store. */
  void alsoReads(Access store) {
    marks.computeIfPresent(
        Place.of(store), (unused, mark) -> Mark.strict(Marks.READ | Marks.WRITTEN, mark.site()));
  }

  /**
   * Adds the marks to a form of the kernel, for the launches in which some conditions hold.
   *
   * @param sampled whether the doubts get theirs too
   * @param owned the memories whose own marks are those of {@link Owners}
   */
  Kernel apply(Kernel form, Predicate<Term> holds, boolean sampled, Set<Memory> owned) {
    Predicate<Memory> isMarked =
        memory ->
            aliased.contains(memory) || !holds.test(watched.getOrDefault(memory, terms.of(1)));
    Map<Place, Mark> needed = new HashMap<>(marks);
    needed.keySet().removeIf(at -> !isMarked.test(at.memory()));
    Set<Memory> inBuffer = new HashSet<>(aliased);
    owned.stream().filter(isMarked.negate()).forEach(inBuffer::add);
    samples.forEach(
        (at, mark) -> {
          if (sampled && !isMarked.test(at.memory())) {
            needed.put(at, mark);
          }
        });
    return new Marking(form, needed, inBuffer).apply();
  }
}
