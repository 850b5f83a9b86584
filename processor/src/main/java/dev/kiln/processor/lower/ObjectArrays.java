package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Type;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Lowers the arrays of references that a work-item makes. Each element is a variable, so an index
 * that is not a constant chooses among them all.
 */
final class ObjectArrays {
  private static final int LONGEST = 64;

  private final Lowering lowering;

  ObjectArrays(Lowering lowering) {
    this.lowering = lowering;
  }

  /** An array whose elements are evaluated in order. */
  Value create(ArrayType type, long length, IntFunction<Value> element, Position at) {
    String name = Objects.requireNonNull(lowering.allocations.takeName("array"));
    if (length < 0 || length > LONGEST) {
      return lowering.refuse(
          at,
          Problem.ARRAY_SIZE,
          "A new array of objects, or of rows that differ, needs a constant length of up to "
              + LONGEST
              + ". Give it one");
    }
    Value.Cell array = lowering.cells.make(lowering.key(at), name, type, (int) length);
    for (int i = 0; i < length; i++) {
      lowering.cells.element(array, i).write(element.apply(i), at);
    }
    return array;
  }

  Value read(Value.Cell array, Expr index, Position at) {
    return each(array, index, Slot::read, at);
  }

  void write(Value.Cell array, Expr index, Value given, Position at) {
    Value value = lowering.hold(given);
    each(
        array,
        index,
        slot -> {
          Type element = ((ArrayType) array.type()).element();
          slot.write(
              lowering.references.cast(
                  element, Boxes.convert(element, value), "java.lang.ArrayStoreException", at),
              at);
          return Value.Token.VOID;
        },
        at);
  }

  private Value each(Value.Cell array, Expr index, Function<Slot, Value> action, Position at) {
    if (index instanceof Expr.Literal known
        && known.value().bits() >= 0
        && known.value().bits() < array.length()) {
      return action.apply(lowering.cells.element(array, (int) known.value().bits()));
    }
    Site site = lowering.site("java.lang.ArrayIndexOutOfBoundsException", Site.Message.INDEX, at);
    Expr checked =
        lowering.out.name(
            "index",
            new Expr.Checked(
                Expr.Checked.Kind.INDEX, index, Build.integer(array.length()), 1, site));
    if (array.length() == 0) {
      return lowering.unreachable();
    }
    var branches = new Branches(lowering);
    for (int i = 0; i < array.length(); i++) {
      Slot slot = lowering.cells.element(array, i);
      branches.add(
          Build.binary(Operator.EQUAL, checked, Build.integer(i)), () -> action.apply(slot));
    }
    return branches.join(at);
  }
}
