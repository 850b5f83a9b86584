package dev.kiln.runtime.launch;

import dev.kiln.Range;
import dev.kiln.compiler.collision.Dependence;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.objects.HostObjects;
import java.lang.reflect.Array;
import java.util.List;

/** Answers what the build has left open, once the inputs of a launch have their places. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record BoundInputs(LinkedInput[] inputs, Range range, Object[] values, LaunchArrays arrays) {
  /** A dependence whose condition holds, and the values that say which its rows are. */
  record Arising(Dependence found, TermTable.Values terms) {}

  /** Throws for the first dependence whose two arrays are one. */
  void refuse(String kernel, List<Arising> dependences) {
    for (Arising arising : dependences) {
      Dependence found = arising.found();
      if ((found.writtenRow().isEmpty() && found.otherRow().isEmpty())
          ? areOne(found.written(), found.other())
          : rowsAreOne(found, arising.terms())) {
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
        || ((array(a).placement().shape().depth() == 1
                || array(a).placement().beginsLike(array(b).placement()))
            && array(a).overlaps(array(b)));
  }

  private boolean rowsAreOne(Dependence found, TermTable.Values terms) {
    View a = array(found.written());
    View b = array(found.other());
    if (!a.allocation().equals(b.allocation())) {
      return false;
    }
    int start = start(a, found.writtenRow(), terms);
    return start >= 0 && start == start(b, found.otherRow(), terms);
  }

  private static int start(View array, List<Term> row, TermTable.Values terms) {
    long[] subscripts = new long[row.size()];
    for (int d = 0; d < subscripts.length; d++) {
      subscripts[d] = terms.of(row.get(d));
    }
    return array.placement().find(subscripts);
  }

  private View array(int input) {
    return arrays.view(input);
  }
}
