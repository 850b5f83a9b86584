package dev.kiln.compiler.collision;

import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Finds the stores to one buffer that go wrong when items meet, though each is made in one step.
 */
record Clashes(
    List<Access> stores,
    Supplier<Relaxations> relaxations,
    Symbols symbols,
    Set<Integer> dimensions) {
  /**
   * Those at an index from data that are one of several steps, between which no other item may
   * come: two changes of one element, or a flag that is set and cleared.
   */
  List<Access> steps(boolean isRead) {
    return unlessRepeated(store -> !Owners.keys(store).isEmpty() && isStep(store, isRead));
  }

  /** The updates at which the order of the items could show, alone or beside another store. */
  @SuppressWarnings("ReferenceEquality") // Two equal statements are two steps.
  List<Access> turns(Predicate<Access> showsAlone) {
    return unlessRepeated(
        store ->
            store.update() != null
                && store.update().takesTurn()
                && (showsAlone.test(store)
                    || stores.stream()
                        .anyMatch(
                            other ->
                                other != store
                                    && (relaxations.get().haveStrays()
                                        || !relaxations.get().agree(store, other)))));
  }

  private List<Access> unlessRepeated(Predicate<Access> test) {
    List<Access> found = stores.stream().filter(test).toList();
    return found.isEmpty() || relaxations.get().mayLoseStores() ? List.of() : found;
  }

  @SuppressWarnings("ReferenceEquality") // Two equal statements are two steps.
  private boolean isStep(Access store, boolean isRead) {
    for (Access other : stores) {
      if (other != store && other.index().equals(store.index()) && clash(store, other)) {
        return true;
      } else if (isRead
          && store.isFlag()
          && other.isFlag()
          && !Owners.keys(other).isEmpty()
          && !Objects.equals(store.stored(), other.stored())) {
        return true;
      }
    }
    return false;
  }

  /** Whether an update and another store give another result in the other order. */
  private boolean clash(Access one, Access other) {
    if (one.update() == null || other.update() == null) {
      return (one.update() != null || other.update() != null)
          && !relaxations.get().agree(one, other);
    }
    return !one.update().commutesWith(other.update()) && !relaxations.get().agree(one, other);
  }

  /**
   * The doubt about stores that clash. Those that clash with the first update count as its readers.
   */
  @SuppressWarnings("ReferenceEquality") // Items take turns at one update.
  Stores.Doubt doubt() {
    Terms terms = symbols.terms;
    List<Access> updates = stores.stream().filter(store -> store.update() != null).toList();
    Term proved = terms.of(1);
    List<Access> readers = new ArrayList<>();
    for (Access other : updates.isEmpty() ? List.<Access>of() : stores) {
      if (other != updates.get(0) && clash(updates.get(0), other)) {
        readers.add(other);
      }
    }
    for (Access write :
        (long) stores.size() * readers.size() > Stores.MOST_PAIRS
            ? updates.subList(0, 1)
            : stores) {
      for (Access other : readers.contains(write) ? List.<Access>of() : readers) {
        proved = terms.min(proved, new Apart(write, other, symbols, dimensions).proved());
      }
    }
    return new Stores.Doubt(proved, terms.of(1), proved.alwaysHolds() ? List.of() : readers);
  }
}
