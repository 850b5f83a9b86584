package dev.kiln.compiler.collision;

import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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
   * come: two changes of one element, a flag that is set and cleared, a stamp with the item's
   * number, or an update by what another array holds for its key.
   */
  List<Access> steps(boolean isRead) {
    List<Access> steps =
        stores.stream().filter(s -> !Owners.keys(s).isEmpty() && isStep(s, isRead)).toList();
    return steps.isEmpty() || relaxations.get().mayLoseStores() ? List.of() : steps;
  }

  @SuppressWarnings("ReferenceEquality") // Two equal statements are two steps.
  private boolean isStep(Access store, boolean isRead) {
    for (Access other : stores) {
      if (other != store
          && other.index().equals(store.index())
          && (clash(store, other)
              || (takesTurn(store)
                  && other.update() != null
                  && store.guard().implies(other.guard())))) {
        return true;
      } else if (isRead
          && store.isFlag()
          && other.isFlag()
          && !Owners.keys(other).isEmpty()
          && !Objects.equals(store.stored(), other.stored())) {
        return true;
      }
    }
    return store.update() != null
        && Objects.requireNonNull(store.stored())
            .restsOn(s -> isOfSameKey(s.claim, store) || isStamp(s, store));
  }

  /** Whether it is an update that hands on the old value, or is not known to commute. */
  private static boolean takesTurn(Access store) {
    return store.update() != null
        && store.update().steps().stream().anyMatch(s -> s.result() != null || s.family() == null);
  }

  private static boolean isOfSameKey(@Nullable Access claim, Access store) {
    return claim != null
        && !claim.memory().equals(store.memory())
        && Owners.keys(claim).equals(Owners.keys(store));
  }

  /** As in {@code mark[k] != i}, where only the item itself can have put that number. */
  private static boolean isStamp(Symbol test, Access store) {
    return (test.operator() == Operator.EQUAL || test.operator() == Operator.NOT_EQUAL)
        && test.operands.stream().anyMatch(side -> side.any(Symbol::isId))
        && test.operands.stream()
            .anyMatch(side -> side.any(s -> s.isElement() && s.memory().equals(store.memory())));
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
