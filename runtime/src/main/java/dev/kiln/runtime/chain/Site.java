package dev.kiln.runtime.chain;

import dev.kiln.runtime.launch.CompiledClass;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A call that has a kernel of its own. The kernel's first arguments are what its lambdas capture.
 */
public final class Site {
  /** So that the sites of a class read its resources once. */
  private static final ClassValue<AtomicReference<CompiledClass>> SHARED =
      new ClassValue<>() {
        @Override
        protected AtomicReference<CompiledClass> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  final CompiledClass kernels;
  final String kernel;

  /** How many arguments are captured. */
  final int captured;

  /** For each function, its place among the operands and then the argument of each capture. */
  private final List<int[]> functions = new ArrayList<>();

  private volatile @Nullable Linked linked;

  /**
   * @param blanks the arguments of variables that javac does not capture, since only dead code uses
   *     them
   */
  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  private record Linked(Captures[] captures, @Nullable Object[] blanks) {}

  /**
   * The text has the number of captured arguments, and after each semicolon one function's numbers.
   */
  public Site(CompiledClass own, String kernel, String captures) {
    CompiledClass earlier = SHARED.get(own.owner()).compareAndExchange(null, own);
    kernels = earlier != null && earlier.isOfOneBuildWith(own) ? earlier : own;
    this.kernel = kernel;
    String[] parts = captures.split(";", -1);
    captured = Integer.parseInt(parts[0]);
    for (int i = 1; i < parts.length; i++) {
      String[] words = parts[i].split(" ", -1);
      int[] numbers = new int[words.length];
      for (int k = 0; k < words.length; k++) {
        numbers[k] = Integer.parseInt(words[k]);
      }
      functions.add(numbers);
    }
  }

  /** Whether the operand at a place is a function that is compiled in. */
  boolean holds(int place) {
    for (int[] function : functions) {
      if (function[0] == place) {
        return true;
      }
    }
    return false;
  }

  int functions() {
    return functions.size();
  }

  /** The captured arguments, with room for some more. */
  Object[] arguments(Object[] operands, int more) {
    Linked known = link(operands);
    Object[] arguments = new Object[captured + more];
    System.arraycopy(known.blanks, 0, arguments, 0, captured);
    for (int i = 0; i < known.captures.length; i++) {
      known.captures[i].read(operands[functions.get(i)[0]], arguments);
    }
    return arguments;
  }

  /** The operands, with lambdas that capture these arguments. JTP may have replaced some arrays. */
  Object[] operands(Object[] operands, Object[] original, Object[] arguments) {
    for (int i = 0; arguments != original && i < captured; i++) {
      if (arguments[i] != original[i]) {
        Object[] replaced = operands.clone();
        Captures[] captures = link(operands).captures;
        for (int k = 0; k < captures.length; k++) {
          int place = functions.get(k)[0];
          replaced[place] = captures[k].with(operands[place], arguments);
        }
        return replaced;
      }
    }
    return operands;
  }

  /** A lambda's class never changes, since it is written at the call. */
  private Linked link(Object[] operands) {
    Linked known = linked;
    if (known == null) {
      known = new Linked(new Captures[functions.size()], new Object[captured]);
      for (int i = 0; i < captured; i++) {
        known.blanks[i] = Array.get(Array.newInstance(kernels.typeOf(kernel, i), 1), 0);
      }
      for (int i = 0; i < functions.size(); i++) {
        int[] numbers = functions.get(i);
        known.captures[i] =
            new Captures(
                kernels.lookup(),
                operands[numbers[0]].getClass(),
                Arrays.copyOfRange(numbers, 1, numbers.length));
      }
      linked = known;
    }
    return known;
  }
}
