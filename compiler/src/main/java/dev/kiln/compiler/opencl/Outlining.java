package dev.kiln.compiler.opencl;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the helpers that a driver is told not to inline. A GPU's driver inlines every call, and
 * takes minutes over a kernel whose helpers have many callers at each level, as emulated arithmetic
 * has.
 */
final class Outlining {
  /** The expressions that inlining may add to a kernel before anything is kept out of line. */
  private static final long BUDGET = 20_000;

  /** What the copies of one helper may then add. */
  private static final long SHARE = 600;

  /** A call costs about as much as a helper of this size. */
  private static final int SMALL = 40;

  private final Function<Expr, @Nullable Helper> callee;

  /** The helpers, each after all that it calls, with their expressions. */
  private final Map<Helper, List<Expr>> helpers = new LinkedHashMap<>();

  private Outlining(Kernel kernel) {
    callee =
        part ->
            part instanceof Expr.Call call
                ? call.helper()
                : part instanceof Expr.Intrinsic call
                        && Builtins.routine(call.builtin(), kernel.fast()).isPresent()
                    ? kernel.routines().get(call.builtin())
                    : null;
  }

  static Set<Helper> choose(Kernel kernel, List<Stmt> body) {
    var outlining = new Outlining(kernel);
    List<Expr> parts = Walk.expressions(body);
    outlining.collect(parts);
    Set<Helper> outlined = new HashSet<>();
    if (outlining.added(parts, Long.MAX_VALUE, outlined) > BUDGET) {
      outlining.added(parts, SHARE, outlined);
    }
    return outlined;
  }

  private void collect(List<Expr> parts) {
    for (Expr part : parts) {
      Helper helper = callee.apply(part);
      if (helper != null && !helpers.containsKey(helper)) {
        List<Expr> own = Walk.expressions(helper.body());
        collect(own);
        helpers.put(helper, own);
      }
    }
  }

  /** What inlining adds, if the helpers whose copies would pass a share go into the set. */
  private long added(List<Expr> body, long share, Set<Helper> outlined) {
    Map<Helper, Long> copies = new HashMap<>();
    count(body, 1, copies);
    List<Map.Entry<Helper, List<Expr>>> callersFirst = new ArrayList<>(helpers.entrySet());
    Collections.reverse(callersFirst);
    long added = 0;
    for (Map.Entry<Helper, List<Expr>> helper : callersFirst) {
      int size = helper.getValue().size();
      // More would only overflow.
      long times = Math.min(copies.getOrDefault(helper.getKey(), 1L), BUDGET + 1);
      if ((times - 1) * size > share && (size > SMALL || times > share)) {
        outlined.add(helper.getKey());
        times = 1;
      }
      added += (times - 1) * size;
      count(helper.getValue(), times, copies);
    }
    return added;
  }

  private void count(List<Expr> parts, long times, Map<Helper, Long> copies) {
    for (Expr part : parts) {
      Helper helper = callee.apply(part);
      if (helper != null) {
        copies.merge(helper, times, Long::sum);
      }
    }
  }
}
