package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.adapt.Obstacle;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.Term;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Recent;
import dev.kiln.runtime.backend.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The plans of a kernel for devices that lack some of its arithmetic, or have tensor cores. */
final class Adaptations {
  private static final AtomicBoolean TOLD_OF_DOUBLES = new AtomicBoolean();

  /** A kernel with tiles has a plan for each specialised value, of which there may be no end. */
  private static final int MOST_PLANS = 256;

  private final String name;
  private final Replanner planner;
  private final LinkedVariants built;
  private final Recent<List<Object>, LinkedVariants> adapted = new Recent<>(MOST_PLANS);
  private final AtomicBoolean toldOfTurns = new AtomicBoolean();

  Adaptations(String name, Replanner planner, LinkedVariants built) {
    this.name = name;
    this.planner = planner;
    this.built = built;
  }

  /**
   * The plan that suits every launch on a device. It is the build's, unless that needs too much.
   */
  LinkedVariants plan(Backend device, ToLongFunction<Expr.Host> launch) {
    if (device.runsInJava() || (device.lacks().isEmpty() && built.variants.last().threads() == 0)) {
      return built;
    }
    Replanner.Target target = planner.target(device, launch);
    return target.isUsual() ? built : plan(device, target, "", null);
  }

  /** The plan that suits every launch in which the same arrays are shared, and need marks. */
  LinkedVariants marking(
      Backend device,
      Set<Integer> shared,
      Map<Integer, Site> marked,
      ToLongFunction<Expr.Host> launch) {
    var purpose = new StringBuilder("marks " + shared);
    marked.forEach((input, site) -> purpose.append(" " + input + ":" + site.number()));
    return plan(
        device,
        planner.target(device, launch),
        purpose.toString(),
        new KnownLaunch(Term::alwaysHolds, shared, marked, false));
  }

  private LinkedVariants plan(
      Backend device, Replanner.Target target, String purpose, @Nullable KnownLaunch launch) {
    return adapted.get(List.of(target, purpose), () -> adapt(device, target, purpose, launch));
  }

  private LinkedVariants adapt(
      Backend device, Replanner.Target target, String purpose, @Nullable KnownLaunch launch) {
    String where = device.capabilities().name();
    if (target.missing().contains(Feature.DOUBLES) && !TOLD_OF_DOUBLES.getAndSet(true)) {
      Settings.LOG.log(
          Level.INFO,
          ("%s has no doubles, so Kiln emulates them, first in %s. The results are Java's. For speed,"
                  + " use floats: write 0.1f for 0.1, and (float) Math.sqrt(x) on a float x.")
              .formatted(where, name));
    }
    try {
      return planner.plan(target, purpose, launch);
    } catch (IOException | UncheckedIOException | StackOverflowError e) {
      throw new KilnException(name + " could not be adapted to " + where + ": " + e, e);
    }
  }

  /** Refuses a launch whose variant cannot run, or says once why it is slow. */
  void meet(@Nullable Obstacle obstacle, Backend device) {
    if (obstacle == null || (!obstacle.fatal() && toldOfTurns.getAndSet(true))) {
      return;
    }
    String message =
        ("%s %s on %s, which has no 64-bit atomics: the %s cannot be made of 32-bit ones. Use an int or"
                + " float array, a @Reduce kernel, or additions to a long array whose results are unused.")
            .formatted(
                name,
                obstacle.fatal() ? "cannot run" : "runs slowly, as one work-item,",
                device.capabilities().name(),
                obstacle.update());
    if (obstacle.fatal()) {
      throw new KilnException(message);
    }
    Settings.LOG.log(Level.WARNING, message);
  }
}
