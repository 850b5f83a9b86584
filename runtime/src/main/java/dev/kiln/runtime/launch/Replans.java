package dev.kiln.runtime.launch;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Replanned;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.backend.DiskCache;
import dev.kiln.runtime.backend.Settings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * The plans of a kernel for launches that suit no fast variant of the build's. Each keeps the
 * checks that its launch needs, and serves all launches in which the same conditions fail.
 */
final class Replans {
  private static final int MOST = (int) Settings.number("kiln.replans", 8, 0, 1024);

  private final String owner;
  private final KernelSpec spec;
  private final Map<String, Optional<LinkedVariants>> plans = new HashMap<>();

  Replans(String owner, KernelSpec spec) {
    this.owner = owner;
    this.spec = spec;
  }

  /**
   * The plan for a launch; empty once the kernel has too many.
   *
   * @param built the values of the build's terms
   * @param shared the arrays that share written memory
   */
  synchronized Optional<LinkedVariants> find(
      TermTable.Values built, Set<Integer> shared, ToLongFunction<Expr.Host> launch) {
    var key = new StringBuilder(shared.toString());
    for (Term condition : spec.variants().assumed().keySet()) {
      key.append(built.holds(condition) ? '1' : '0');
    }
    for (Hazards.Updated array : spec.hazards().updated()) {
      key.append(built.holds(array.owned()) ? '1' : '0');
    }
    if (plans.size() >= MOST) {
      return plans.getOrDefault(key.toString(), Optional.empty());
    }
    return plans.computeIfAbsent(
        key.toString(), failed -> load(failed, new KnownLaunch(TermTable.tester(launch), shared)));
  }

  private Optional<LinkedVariants> load(String failed, KnownLaunch launch) {
    DiskCache cache = DiskCache.configured(false);
    String key =
        String.join(
            "\0", "plan", owner, failed, new String(spec.code(), StandardCharsets.ISO_8859_1));
    try {
      byte[] stored = cache == null ? null : cache.load(key);
      Replanned plan = stored != null ? Codec.read(stored, Replanned.class) : compile(launch);
      if (cache != null && stored == null) {
        cache.store(key, Codec.write(plan));
      }
      List<String> source = plan.source().lines().toList();
      return Optional.of(new LinkedVariants(plan.variants(), variant -> variant.program(source)));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      Settings.LOG.log(
          Level.WARNING,
          spec.name() + " of " + owner + " could not be planned again, and keeps every check",
          e);
      return Optional.empty();
    }
  }

  private Replanned compile(KnownLaunch launch) {
    Settings.LOG.log(Level.DEBUG, () -> "Planning " + spec.name() + " of " + owner + " again");
    return Replanned.of(owner, spec.lowered().orElseThrow(), launch);
  }
}
