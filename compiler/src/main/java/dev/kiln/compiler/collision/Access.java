package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Origin;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A load, a store or an update of one element that other items can reach.
 *
 * @param elements how many a vector covers, from the index on
 * @param stored the value that it writes; null for a load
 * @param update null unless it is an update
 * @param phase how many barriers stand before it in the text
 */
record Access(
    Memory memory,
    Polynomial index,
    int elements,
    @Nullable Polynomial stored,
    @Nullable Update update,
    Guard guard,
    int phase,
    Origin origin) {

  /** Whether it stores what is the same whoever does so. */
  boolean isFlag() {
    return update == null && stored != null && stored.spread() == Symbol.Spread.FIXED;
  }

  /** Whether it is an update that changes nothing the second time. */
  boolean settles() {
    Family family = update == null ? null : update.family();
    return family != null && family.settles();
  }

  /** What a store puts there, if it does not leave the element as it was. */
  Polynomial replacement() {
    Polynomial value = Objects.requireNonNull(stored);
    Symbol choice = value.asSymbol();
    while (choice != null && choice.operation.equals(Expr.Select.class)) {
      int kept = isOld(choice.operands.get(1)) ? 1 : 2;
      if (!isOld(choice.operands.get(kept))) {
        break;
      }
      value = choice.operands.get(3 - kept);
      choice = value.asSymbol();
    }
    return value;
  }

  /** Whether a value is what its element has held at some time. */
  boolean isOld(Polynomial value) {
    return Accesses.isElement(value, memory, index);
  }

  boolean restsOnOld(Polynomial value) {
    return value.restsOn(symbol -> isOld(Polynomial.of(symbol)));
  }

  /** The {@code d[u]} of {@code d[v] = d[u] + 1}, which is the same for a whole frontier. */
  @Nullable Symbol level() {
    Polynomial value = replacement();
    Symbol from = value.where(p -> p.stream().anyMatch(Symbol::moves)).asSymbol();
    return from != null
            && from.isElement()
            && from.memory().equals(memory)
            && !from.equals(value.asSymbol())
            && !isOld(Polynomial.of(from))
        ? from
        : null;
  }

  Access at(Polynomial other) {
    return new Access(memory, other, elements, stored, update, guard, phase, origin);
  }

  /** A plain store of another value. */
  Access storing(Polynomial value) {
    return new Access(memory, index, elements, value, null, guard, phase, origin);
  }

  Access with(Update other) {
    return new Access(memory, index, elements, stored, other, guard, phase, origin);
  }
}
