package dev.kiln.compiler.collision;

import dev.kiln.compiler.collision.Marking.Mark;
import dev.kiln.compiler.collision.Marking.Place;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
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
 * Chooses the accesses that get {@link Marks}. All launches mark those where a dependence is easy
 * to overlook: in a field that is reached in two ways, as {@code p.x} and {@code p.next.x}, in a
 * static array that serves as scratch, and where data decide which elements of an array are made
 * from which others. Any others that are not proved apart are doubts, which some launches mark.
 */
final class Readers {
  /** How many reads of an array are compared with each write. */
  private static final int REACH = 64;

  /** How many pairs of accesses to an array the build tries to prove apart. */
  private static final int MOST_PAIRS = 256;

  private static final String MESSAGE =
      "One work-item read '%s' where another wrote it, so the result would depend on their timing. %s";

  private static final String TWICE =
      "The launch reads that array under another name too. Pass a copy of it for reading";

  /**
   * The launches in which items are sure not to meet in a memory, and those where that is likely.
   */
  record Doubt(Term proved, Term likely) {}

  /** With the condition under which a launch can do without the marks. */
  private final Map<Memory, Term> watched = new LinkedHashMap<>();

  private final Map<Place, Mark> marks = new HashMap<>();

  /** The marks of the doubts. */
  private final Map<Place, Mark> samples = new HashMap<>();

  private final Map<Memory, Doubt> doubts = new LinkedHashMap<>();

  /** Those that are watched because they are reached twice. */
  private final Set<Memory> twins = new HashSet<>();

  private final Map<Memory, Relaxations> relaxing = new HashMap<>();
  private final Accesses accesses;
  private final Terms terms;
  private final Kernel kernel;
  private final Map<Memory, List<Access>> byMemory;
  private final UsedReads uses;
  private final Set<Integer> dimensions;

  Readers(Accesses accesses, Set<Integer> dimensions) {
    this.accesses = accesses;
    this.dimensions = dimensions;
    terms = accesses.symbols.terms;
    kernel = accesses.symbols.kernel;
    uses = new UsedReads(accesses);
    byMemory =
        KeptParts.without(accesses.all, accesses).stream()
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
            // A store that changes nothing matters only if another item's store came before it.
            List<Access> writes = all.stream().filter(a -> a.stored() != null).toList();
            boolean alone = Ownership.of(writes, accesses.symbols, dimensions).mayHold();
            all.forEach(access -> add(marks, access, text, sites, alone));
          }
        });
    return watched;
  }

  /** Gives the doubts about memories that are not always watched, and adds their sites. */
  Map<Memory, Doubt> findDoubts(List<Site> sites) {
    byMemory.forEach(
        (memory, all) -> {
          if (!watched.getOrDefault(memory, terms.of(1)).mayHold()) {
            return;
          }
          Term proved = terms.of(1);
          Term likely = terms.of(1);
          Set<Access> marked = new LinkedHashSet<>();
          for (Apart pair : pairs(all, all)) {
            Term apart = pair.proved();
            if (!apart.alwaysHolds()) {
              proved = terms.min(proved, apart);
              likely = terms.min(likely, pair.likely());
              marked.addAll(List.of(pair.read(), pair.write()));
            }
          }
          if (!marked.isEmpty()) {
            doubts.put(memory, new Doubt(proved, likely));
            String text = message(kernel.inputs().get(memory.input()));
            marked.forEach(access -> add(samples, access, text, sites, true));
          }
        });
    return doubts;
  }

  /**
   * The pairs of a store and a read that matter in a plain loop body. It leaves out a read that may
   * meet a store without harm, and one that all items make before a test picks those that use it.
   */
  private List<Apart> pairs(List<Access> target, List<Access> source) {
    List<Access> writes = target.stream().filter(a -> a.stored() != null).limit(REACH).toList();
    if (writes.isEmpty()
        || kernel.grouped()
        || TileStep.isIn(kernel.body())
        || kernel.isColumn(writes.get(0).memory())) {
      return List.of();
    }
    Relaxations relaxations = relaxations(writes);
    boolean picked = writes.stream().allMatch(Neighbours::picks);
    return source.stream()
        .filter(a -> a.stored() == null)
        .filter(read -> !picked || Neighbours.picks(read))
        .limit(Math.max(1, MOST_PAIRS / writes.size()))
        .map(
            read ->
                writes.stream().map(w -> new Apart(w, read, accesses.symbols, dimensions)).toList())
        .filter(all -> all.stream().noneMatch(pair -> isHarmless(pair, relaxations)))
        .flatMap(List::stream)
        .toList();
  }

  /** Where several items have one index, {@link Claims} and {@link Owners} see to the element. */
  private boolean isHarmless(Apart pair, Relaxations relaxations) {
    Access write = pair.write();
    if (!write.index().equals(pair.read().index())) {
      return relaxations.allowsThroughData(write, pair.read())
          || relaxations.allowsBeside(write, pair.read());
    }
    return (write.isFlag() || uses.movesOneWay(write) || !Owners.keys(write).isEmpty())
        && !pair.isOwned();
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
              .filter(source -> mayMeet(writes, of(source)))
              .toList();
      if (sources.isEmpty()) {
        continue;
      }
      found.addAll(sources);
      Site site = site(writes.get(0), MESSAGE.formatted(target.name(), TWICE), sites);
      for (Memory source : sources) {
        if (shared.contains(target.input()) && shared.contains(source.input())) {
          for (Access access : both(target, source)) {
            twins.add(access.memory());
            marks.putIfAbsent(Place.of(access), Mark.of(access, site, false));
          }
        }
      }
    }
    return found;
  }

  private boolean mayMeet(List<Access> writes, List<Access> source) {
    return passesOn(source.stream().filter(a -> a.stored() == null).toList(), writes).mayHold()
        || pairs(writes, source).stream()
            .anyMatch(
                pair ->
                    !pair.write().index().equals(pair.read().index())
                        && !pair.likely().alwaysHolds()
                        && !pair.isOwned());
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
    return isScratch ? terms.of(1) : passesOn(reads, writes);
  }

  private Relaxations relaxations(List<Access> writes) {
    return relaxing.computeIfAbsent(
        writes.get(0).memory(), unused -> new Relaxations(accesses, uses, writes));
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
    List<Access> stores = writes.subList(0, Math.min(writes.size(), REACH));
    Relaxations relaxations = relaxations(stores);
    Term when = terms.of(0);
    for (Access read : reads.subList(0, Math.min(reads.size(), REACH))) {
      boolean swaps = writes.stream().anyMatch(write -> write.index().equals(read.index()));
      boolean owned = stores.stream().anyMatch(write -> Owners.covers(write, read));
      for (Access write : stores) {
        if (dataDecide(write, read)
            && !(owned && Owners.marks(write))
            && !relaxations.allowsThroughData(write, read)) {
          return terms.of(1);
        }
        Term meet = Neighbours.mayMeet(write, read, swaps, accesses.symbols);
        if (meet.mayHold() && !relaxations.allowsBeside(write, read)) {
          when = terms.max(when, meet);
        }
      }
    }
    return when;
  }

  /** Whether an index from data may make the two meet. */
  private static boolean dataDecide(Access write, Access read) {
    Polynomial row = byItem(write.index());
    // Whatever is added to the start of an item's own row is taken to lie in that row.
    return !read.index().equals(write.index())
        && !Neighbours.walks(write.index())
        && !Neighbours.walks(read.index())
        && Stream.of(write, read).anyMatch(access -> access.index().any(s -> s.followsData))
        && (!row.equals(byItem(read.index())) || row.isConstant() || row.asSymbol() != null);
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

  private static void add(
      Map<Place, Mark> all, Access access, String text, List<Site> sites, boolean ifChanged) {
    all.computeIfAbsent(
        Place.of(access), unused -> Mark.of(access, site(access, text, sites), ifChanged));
  }

  private static Site site(Access access, String text, List<Site> sites) {
    String exception = IllegalArgumentException.class.getName();
    var site = new Site(sites.size(), exception, Site.Message.TEXT, text, access.origin().trail());
    sites.add(site);
    return site;
  }

  boolean mayLoseStores(Memory memory) {
    List<Access> writes = of(memory).stream().filter(a -> a.stored() != null).toList();
    return writes.size() <= REACH && relaxations(writes).mayLoseStores();
  }

  boolean watches(Memory memory) {
    return watched.containsKey(memory) || twins.contains(memory);
  }

  /** Says that no second item may come to the element of a store. */
  void alsoReads(Access store) {
    marks.computeIfPresent(
        Place.of(store),
        (unused, mark) -> new Mark(Marks.READ | Marks.WRITTEN, mark.site(), false));
  }

  /**
   * Adds the marks to a form of the kernel, for the launches in which some conditions hold.
   *
   * @param sampled whether the doubts get theirs too
   * @param owned the memories whose own marks are those of {@link Owners}
   */
  Kernel apply(Kernel form, Predicate<Term> holds, boolean sampled, Set<Memory> owned) {
    Predicate<Memory> isMarked =
        memory -> twins.contains(memory) || !holds.test(watched.getOrDefault(memory, terms.of(1)));
    Map<Place, Mark> needed = new HashMap<>(marks);
    needed.keySet().removeIf(at -> !isMarked.test(at.memory()));
    Set<Memory> inBuffer = new HashSet<>(twins);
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
