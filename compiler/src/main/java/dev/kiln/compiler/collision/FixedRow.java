package dev.kiln.compiler.collision;

import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.type.ArrayType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An access of an array that all items share, and that the host can find.
 *
 * @param subscripts those that lead to it from its input; none if that is flat
 * @param access with its index counted from the start of that array
 */
record FixedRow(List<Term> subscripts, Access access) {
  static @Nullable FixedRow of(Access access, Symbols symbols) {
    if (!access.memory().isBuffer() || symbols.kernel.isColumn(access.memory())) {
      return null;
    }
    var type = (ArrayType) symbols.kernel.inputs().get(access.memory().input()).type();
    Polynomial place = within(access.index());
    Polynomial rest = access.index().minus(place);
    List<Term> subscripts = new ArrayList<>();
    for (int depth = type.dimensions() - 1; depth > 0; depth--) {
      rest = rest.strideOf(symbols.of(depth, List.of(), Symbol.Spread.FIXED));
      if (!within(rest).isExact()) {
        return null;
      }
      subscripts.add(0, symbols.term(within(rest)));
    }
    return hidesRow(place, new HashSet<>()) ? null : new FixedRow(subscripts, access.at(place));
  }

  /** As when a test has chosen between two. */
  private static boolean hidesRow(Polynomial value, Set<Symbol> seen) {
    return value.any(
        s ->
            seen.add(s)
                && (s.isRowPitch() || s.operands.stream().anyMatch(part -> hidesRow(part, seen))));
  }

  private static Polynomial within(Polynomial index) {
    return index.where(product -> product.stream().noneMatch(Symbol::isRowPitch));
  }
}
