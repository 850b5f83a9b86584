package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * An array variable. It becomes up to three ints: which place, where there, and how long. A later
 * assignment can add a place that an earlier read must know, so the kernel is lowered again until
 * no slot gains one.
 */
final class ArraySlot implements Slot {
  private static final int UNREACHED = -3;

  private final Lowering lowering;
  private final ArrayType type;
  private final boolean isVariable;
  private final Set<Place> places;
  private final Set<Label> loops;
  private final Variable which;
  private final Variable start;
  private final Variable length;

  ArraySlot(Lowering lowering, String name, ArrayType type, boolean isVariable) {
    this.lowering = lowering;
    this.type = type;
    this.isVariable = isVariable;
    places = lowering.scope.nextSlot();
    loops = Set.copyOf(lowering.loops);
    which = declare(name + "_which");
    start = declare(name + "_start");
    length = declare(name + "_length");
  }

  private Variable declare(String name) {
    var variable = new Variable(name, Primitive.INT, isVariable);
    lowering.out.emit(new Stmt.Declare(variable, null));
    return variable;
  }

  @Override
  public Value read() {
    if (places.isEmpty()) {
      return lowering.scope.hasErrors() ? Value.Token.BROKEN : unreached();
    }
    List<Place> all = List.copyOf(places);
    var array =
        new Value.Array(
            type,
            all,
            all.size() == 1 ? Build.integer(all.get(0).id()) : which.get(),
            all.stream().allMatch(place -> place.depth() == 0) ? Build.ZERO : start.get(),
            length.get());
    // A length that follows from the place stays visible to the range analysis.
    return all.stream().allMatch(place -> place.length().isPresent())
        ? new Value.Array(
            type,
            all,
            array.which(),
            array.start(),
            array.choose(place -> place.length().orElseThrow()))
        : array;
  }

  /**
   * An empty array for code that never runs, such as what follows a helper that always throws. It
   * takes no number from the scope, because places must keep theirs from one attempt to the next.
   */
  private Value unreached() {
    List<Expr> shape = Collections.nCopies(type.dimensions(), Build.ZERO);
    Type element = KernelScope.element(type, true);
    return Place.root(
        type, new Memory(UNREACHED, "unreached", element, Memory.Space.PRIVATE, -1, shape));
  }

  @Override
  public void write(Value value, Position at) {
    if (!(value instanceof Value.Array array)
        || array.places().get(0).memory().number() == UNREACHED) {
      return;
    }
    for (Place place : array.places()) {
      if (isVariable
          && lowering.scope.loopsAround(place.memory()).stream()
              .anyMatch(loop -> lowering.loops.contains(loop) && !loops.contains(loop))) {
        lowering.refuse(at, Problem.ARRAY_ESCAPE);
      }
      lowering.scope.learnt |= places.add(place);
    }
    // The length goes first, because it may be chosen by the old place.
    lowering.out.emit(new Stmt.Assign(length, array.length()));
    lowering.out.emit(new Stmt.Assign(start, array.start()));
    lowering.out.emit(new Stmt.Assign(which, array.which()));
  }
}
