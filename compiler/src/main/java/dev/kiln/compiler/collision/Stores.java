package dev.kiln.compiler.collision;

import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stores to one buffer. It tells when another item's reads may meet them. */
final class Stores {
  /** How many reads and stores are compared for a suspicion. The rest are only doubted. */
  private static final int REACH = 64;

  /** How many pairs the build tries to prove apart one by one. */
  static final int MOST_PAIRS = 256;

  /**
   * The launches in which items are sure not to meet, and those in which that is likely.
   *
   * @param reads those to mark if a launch is to find out
   */
  record Doubt(Term proved, Term likely, List<Access> reads) {}

  final List<Access> all;
  private final List<Access> first;
  private final IdentityHashMap<Access, Integer> positions = new IdentityHashMap<>();
  private final Symbols symbols;
  private final Terms terms;
  private final Set<Integer> dimensions;
  private final UsedReads uses;
  private final Accesses accesses;
  private @Nullable Relaxations relaxations;

  /** The list has the reads of the buffer too. */
  Stores(List<Access> inOrder, Accesses accesses, UsedReads uses, Set<Integer> dimensions) {
    inOrder.forEach(access -> positions.put(access, positions.size()));
    all = inOrder.stream().filter(access -> access.stored() != null).toList();
    this.uses = uses;
    this.dimensions = dimensions;
    first = all.subList(0, Math.min(all.size(), REACH));
    symbols = accesses.symbols;
    terms = symbols.terms;
    this.accesses = accesses;
  }

  /** Finding them walks the kernel several times, and most stores never need them. */
  private Relaxations relaxations() {
    if (relaxations == null) {
      relaxations = new Relaxations(accesses, uses, first);
    }
    return relaxations;
  }

  boolean mayBeLost() {
    return all.size() <= REACH && relaxations().mayLoseStores();
  }

  /** The launches in which no two items store to one element, unless they reach it twice. */
  Term owned() {
    return Ownership.of(all, symbols, dimensions);
  }

  List<Access> turns() {
    return clashes().turns(store -> Turns.show(accesses, store, uses, relaxations()));
  }

  /** Whether another array's stores would clash with them by data, if the two were one. */
  boolean mayClashWithAlias(Stores alias) {
    return first.stream()
        .filter(store -> store.update() != null)
        .anyMatch(
            store ->
                alias.first.stream()
                    .filter(other -> !Owners.keys(store).isEmpty() || !Owners.keys(other).isEmpty())
                    .anyMatch(
                        other ->
                            other.update() == null
                                || other.update().takesTurn()
                                || !other
                                    .update()
                                    .commutesWith(Objects.requireNonNull(store.update()))));
  }

  Clashes clashes() {
    return new Clashes(first, this::relaxations, symbols, dimensions);
  }

  /** The launches in which the form suggests a meeting, as in {@code a[i] = a[from[i]]}. */
  Term suspicion(List<Access> reads) {
    Term when = terms.of(0);
    for (Access read : reads.subList(0, Math.min(reads.size(), REACH))) {
      boolean swaps = all.stream().anyMatch(write -> write.index().equals(read.index()));
      boolean owned = becomesOwner(read);
      for (Access write : first) {
        if (dataDecide(write, read)
            && !(owned && Owners.marks(write))
            && !relaxations().allowsThroughData(write, read)) {
          return terms.of(1);
        }
        Term meet = Neighbours.mayMeet(write, read, swaps, symbols);
        if (meet.mayHold() && !relaxations().allowsBeside(write, read)) {
          when = terms.max(when, meet);
        } else if (write.isFlag() && !write.index().equals(read.index())) {
          when = terms.max(when, relaxations().hearsItself(read, write, symbols));
        }
      }
    }
    return when;
  }

  /** Whether an item could see what another did to the element that data give to both. */
  boolean showAtOneKey(List<Access> reads) {
    return reads.stream()
        .limit(REACH)
        .filter(read -> !Owners.keys(read).isEmpty())
        .flatMap(read -> pairs(first, read))
        .filter(pair -> pair.write().index().equals(pair.read().index()))
        .anyMatch(pair -> !isHarmless(pair) && !pair.likely().mayHold());
  }

  /** Whether it only tests if a node has its level yet, which any item may then give it again. */
  boolean testsLevel(Access read) {
    return read.stored() == null
        && all.stream().allMatch(write -> write.update() == null && write.level() != null)
        && all.stream().anyMatch(write -> write.index().equals(read.index()))
        && !uses.isUsed(read)
        && all.stream().noneMatch(uses::movesOneWay)
        && relaxations().areRepeated()
        && !relaxations().showsWhoWasFirst(read);
  }

  /** It passes over a read that all items make before a test picks those that use it. */
  Doubt doubt(List<Access> given) {
    boolean picked = all.stream().allMatch(Neighbours::picks);
    List<Access> reads = given.stream().filter(r -> !picked || Neighbours.picks(r)).toList();
    if ((long) reads.size() * all.size() > MOST_PAIRS) {
      List<Access> both =
          Stream.concat(all.stream(), reads.stream()).map(a -> Apart.inLanes(a, symbols)).toList();
      Term owned = Ownership.of(both, symbols, dimensions);
      List<Access> marked =
          reads.stream().filter(r -> pairs(first, r).noneMatch(this::isHarmless)).toList();
      return new Doubt(owned, owned, owned.alwaysHolds() ? List.of() : marked);
    }
    Term proved = terms.of(1);
    Term likely = terms.of(1);
    List<Access> marked = new ArrayList<>();
    for (Access read : reads) {
      List<Apart> harmful = pairs(all, read).filter(pair -> !isHarmless(pair)).toList();
      Term apart = terms.all(harmful.stream().map(Apart::proved).toArray(Term[]::new));
      if (!apart.alwaysHolds()) {
        likely =
            harmful.stream()
                .filter(pair -> !isButterfly(pair))
                .map(Apart::likely)
                .reduce(likely, terms::min);
        // Marks cannot tell a harmless store from the others.
        if (harmful.size() == all.size()) {
          proved = terms.min(proved, apart);
          marked.add(read);
        }
      }
    }
    return new Doubt(proved, likely, marked);
  }

  /** Whether reads of another array would meet them in a usual launch, if the two were one. */
  boolean mayMeetAlias(List<Access> reads) {
    return reads.stream()
        .limit(REACH)
        .flatMap(read -> pairs(first, read))
        .limit(MOST_PAIRS)
        .filter(pair -> !isHarmless(pair))
        .anyMatch(pair -> !pair.isOwned() && !pair.likely().alwaysHolds());
  }

  /** Whether an item rewrites elements at a fixed distance, from an index that shifts bits. */
  private boolean isButterfly(Apart pair) {
    Polynomial read = pair.read().index();
    return pair.write().index().minus(read).spread() == Symbol.Spread.FIXED
        && read.restsOn(s -> s.operation == Operator.AND && s.followsId)
        && all.stream().anyMatch(write -> write.index().equals(read));
  }

  private Stream<Apart> pairs(List<Access> writes, Access read) {
    return writes.stream().map(write -> new Apart(write, read, symbols, dimensions));
  }

  /** Where several items have one index, {@link Claims} and {@link Owners} see to the element. */
  private boolean isHarmless(Apart pair) {
    Access write = pair.write();
    if (!write.index().equals(pair.read().index())) {
      boolean byData = Stream.of(write, pair.read()).anyMatch(a -> !Owners.keys(a).isEmpty());
      return (byData && relaxations().allowsThroughData(write, pair.read()))
          || relaxations().allowsBeside(write, pair.read());
    } else if (pair.isOwned()) {
      return false;
    } else if (write.update() != null) {
      return uses.movesOneWay(write) && !uses.isUsed(pair.read()) && !relaxations().haveStrays();
    }
    return write.isFlag()
        ? !relaxations().showsWhoWasFirst(pair.read())
        : (relaxations().areRepeated() && uses.movesOneWay(write))
            || testsLevel(pair.read())
            || becomesOwner(pair.read());
  }

  /** Whether an item that makes a read is sure to go on to mark that element as its own. */
  private boolean becomesOwner(Access read) {
    int at = positions.getOrDefault(read, 0);
    return first.stream()
        .anyMatch(write -> Owners.covers(write, read) && at <= positions.getOrDefault(write, 0));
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
}
