package dev.kiln.runtime.launch;

import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Settings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * The plans of a kernel for launches that suit no fast variant. Each keeps the checks that its
 * launch needs, and serves all launches in which the same conditions fail.
 */
final class Replans {
  private static final int MOST = (int) Settings.number("kiln.replans", 8, 0, 1024);

  private final String name;
  private final KernelSpec spec;
  private final Replanner planner;
  private final Map<List<Object>, Map<String, Optional<LinkedVariants>>> byDevice = new HashMap<>();

  Replans(String name, KernelSpec spec, Replanner planner) {
    this.name = name;
    this.spec = spec;
    this.planner = planner;
  }

  /**
   * The plan for a launch; once the kernel has too many for that device, one that assumes nothing,
   * or none if it needs no marks.
   *
   * @param values those of the build's terms
   * @param shared the arrays that share written memory
   * @param sampled whether it is to check that no item reads what another writes
   */
  synchronized Optional<LinkedVariants> find(
      Backend device,
      TermTable.Values values,
      Set<Integer> shared,
      boolean sampled,
      ToLongFunction<Expr.Host> launch) {
    Replanner.Target target = planner.target(device, launch);
    String kind = target.special() + " " + shared + (sampled ? " sampled" : "");
    var key = new StringBuilder(kind);
    for (Term condition : spec.variants().assumed().keySet()) {
      key.append(values.holds(condition) ? '1' : '0');
    }
    for (Hazards.Updated array : spec.hazards().updated()) {
      key.append(values.holds(array.owned()) ? '1' : '0');
    }
    var plans = byDevice.computeIfAbsent(List.of(device, sampled), unused -> new HashMap<>());
    if (plans.size() >= MOST && !plans.containsKey(key.toString())) {
      // Only a plan that knows of an array with two names checks the reads under the other one.
      return !sampled && (shared.isEmpty() || MOST == 0)
          ? Optional.empty()
          : plans.computeIfAbsent(
              kind,
              failed ->
                  tryLoad(target, failed, new KnownLaunch(Term::alwaysHolds, shared, sampled)));
    }
    return plans.computeIfAbsent(
        key.toString(),
        failed ->
            tryLoad(target, failed, new KnownLaunch(TermTable.tester(launch), shared, sampled)));
  }

  private Optional<LinkedVariants> tryLoad(
      Replanner.Target target, String failed, KnownLaunch launch) {
    try {
      return Optional.of(planner.plan(target, failed, launch));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      Settings.LOG.log(
          Level.WARNING, name + " could not be planned again, and runs as it was built", e);
      return Optional.empty();
    }
  }
}
