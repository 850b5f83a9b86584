package dev.kiln.runtime.launch;

import dev.kiln.Range;
import dev.kiln.compiler.collision.Dependence;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.objects.HostObjects;
import java.lang.reflect.Array;
import java.util.List;

/** Answers what the build has left open, once the inputs of a launch have their places. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record BoundInputs(LinkedInput[] inputs, Range range, Object[] values, LaunchArrays arrays) {
  /** Throws for the first dependence whose two arrays are one. */
  void refuse(String kernel, List<Dependence> dependences) {
    for (Dependence found : dependences) {
      if (areOne(found.written(), found.other())) {
        throw new IllegalArgumentException(
            kernel + " cannot run over " + range + ". " + found.finding().message());
      }
    }
  }

  long valueOf(Expr.Host leaf) {
    int number = leaf.number();
    return switch (leaf.kind()) {
      case LENGTH -> length(number);
      case START -> array(number).placement().start();
      case SHORTEST -> array(number).placement().shape().shortest(leaf.path().get(0));
      default -> valueOf(leaf, range, values);
    };
  }

  /** The same for a launch whose arrays are flat Java arrays, each in a place of its own. */
  static long valueOf(Expr.Host leaf, Range range, Object[] values) {
    int number = leaf.number();
    return switch (leaf.kind()) {
      case VALUE, SPECIAL -> Scalars.bits(Scalars.at(values[number], leaf.path()));
      case LENGTH -> Array.getLength(values[number]);
      case START -> 0;
      case SIZE -> range.size(number);
      case ORIGIN -> range.offset(number);
      case END -> range.offset(number) + range.size(number);
      case GROUP -> range.group(number);
      case SHORTEST, ZEROS -> TermTable.NONE;
    };
  }

  int length(int input) {
    return inputs[input].isArray
        ? array(input).placement().shape().length()
        : (Integer) values[input];
  }

  private boolean areOne(int a, int b) {
    HostObjects objects = arrays.objects;
    if (b == Dependence.ROWS) {
      return array(a).placement().repeats();
    } else if (objects != null && a != b) {
      Input first = inputs[a].spec;
      Input second = inputs[b].spec;
      if (first.isColumn() && second.isListOfObjects()) {
        return objects.repeats(input -> input == b);
      } else if (second.isNumberOfObject()) {
        return objects.holds(a, range.offset(0), range.size(0), b);
      } else if (first.isListOfObjects() && !first.use().writes()) {
        return objects.coincide(a, b);
      }
    }
    return a == b
        || array(a).coincides(array(b))
        || (array(a).placement().shape().depth() == 1 && array(a).overlaps(array(b)));
  }

  private View array(int input) {
    return arrays.view(input);
  }
}
