package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.adapt.Adapter;
import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.adapt.Obstacle;
import dev.kiln.compiler.adapt.Routines;
import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.description.DescriptionReader;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Preloading;
import dev.kiln.compiler.description.Replanned;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.DiskCache;
import dev.kiln.runtime.backend.Resource;
import dev.kiln.runtime.backend.Settings;
import java.io.File;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The plans of a kernel that the build could not make: for a device that lacks something, and for
 * launches that suit no fast variant. One of the second kind keeps the checks that its launch
 * needs, and serves all launches in which the same conditions fail.
 */
final class Replans {
  private static final int MOST = (int) Settings.number("kiln.replans", 8, 0, 1024);
  private static final AtomicBoolean TOLD_OF_DOUBLES = new AtomicBoolean();

  private final String owner;
  private final String name;
  private final KernelSpec spec;
  private final LinkedVariants built;
  private final Map<Set<Feature>, LinkedVariants> adapted = new ConcurrentHashMap<>();
  private final Map<String, Optional<LinkedVariants>> plans = new HashMap<>();
  private final AtomicBoolean toldOfTurns = new AtomicBoolean();

  Replans(String owner, String name, KernelSpec spec, LinkedVariants built) {
    this.owner = owner;
    this.name = name;
    this.spec = spec;
    this.built = built;
  }

  /**
   * The plan that suits every launch on a device. It is the build's, unless that needs too much.
   */
  LinkedVariants general(Backend device) {
    if (device.lacks().isEmpty() || Collections.disjoint(device.lacks(), spec.needs())) {
      return built;
    }
    return adapted.computeIfAbsent(device.lacks(), unused -> adapt(device));
  }

  private LinkedVariants adapt(Backend device) {
    String where = device.capabilities().name();
    if (missing(device).contains(Feature.DOUBLES) && !TOLD_OF_DOUBLES.getAndSet(true)) {
      Settings.LOG.log(
          Level.INFO,
          ("%s has no doubles, so Kiln emulates them, first in %s. The results are Java's. For speed,"
                  + " use floats: write 0.1f for 0.1, and (float) Math.sqrt(x) on a float x.")
              .formatted(where, name));
    }
    try {
      return load(missing(device), "", null);
    } catch (IOException | StackOverflowError e) {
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

  /**
   * The plan for a launch; empty once the kernel has too many.
   *
   * @param values those of the build's terms
   * @param shared the arrays that share written memory
   */
  synchronized Optional<LinkedVariants> find(
      Backend device,
      TermTable.Values values,
      Set<Integer> shared,
      ToLongFunction<Expr.Host> launch) {
    var key = new StringBuilder(missing(device) + " " + shared);
    for (Term condition : spec.variants().assumed().keySet()) {
      key.append(values.holds(condition) ? '1' : '0');
    }
    for (Hazards.Updated array : spec.hazards().updated()) {
      key.append(values.holds(array.owned()) ? '1' : '0');
    }
    if (plans.size() >= MOST) {
      return plans.getOrDefault(key.toString(), Optional.empty());
    }
    return plans.computeIfAbsent(
        key.toString(),
        failed ->
            tryLoad(missing(device), failed, new KnownLaunch(TermTable.tester(launch), shared)));
  }

  private Set<Feature> missing(Backend device) {
    Set<Feature> missing = EnumSet.noneOf(Feature.class);
    spec.needs().stream().filter(device.lacks()::contains).forEach(missing::add);
    return missing;
  }

  private Optional<LinkedVariants> tryLoad(
      Set<Feature> missing, String failed, KnownLaunch launch) {
    try {
      return Optional.of(load(missing, failed, launch));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      Settings.LOG.log(
          Level.WARNING, name + " could not be planned again, and keeps every check", e);
      return Optional.empty();
    }
  }

  private LinkedVariants load(Set<Feature> missing, String failed, @Nullable KnownLaunch launch)
      throws IOException {
    DiskCache cache = DiskCache.configured(false);
    byte[] routines =
        missing.isEmpty() ? new byte[0] : Resource.required(Replans.class, Routines.PATH);
    String key =
        String.join(
            "\0",
            "plan",
            compilerStamp(),
            owner,
            missing.toString(),
            failed,
            String.valueOf(Codec.checksum(ByteBuffer.wrap(routines))),
            new String(spec.code(), StandardCharsets.ISO_8859_1));
    byte[] stored = cache == null ? null : cache.load(key);
    Replanned plan;
    if (stored != null) {
      plan = DescriptionReader.read(stored, Replanned.class);
    } else {
      Settings.LOG.log(Level.DEBUG, "Planning " + spec.name() + " of " + owner + " again");
      Daemons.meanwhile(Preloading::passes);
      Adapter adapter =
          missing.isEmpty()
              ? null
              : new Adapter(missing, DescriptionReader.read(routines, Routines.class));
      // Passes recurse as deep as the code nests, and the caller may have little stack left.
      plan =
          Daemons.onLargeStack(
              () -> {
                Replanned made = Replanned.of(owner, spec.lowered().orElseThrow(), launch, adapter);
                if (cache != null) {
                  cache.store(key, Codec.write(made));
                }
                return made;
              });
    }
    List<String> source = plan.source().lines().toList();
    return new LinkedVariants(
        plan.variants(), variant -> variant.program(source), plan.obstacles());
  }

  /** It changes with the compiler's jar, so that no plan outlives a mended pass. */
  private static String compilerStamp() throws IOException {
    URL code = Replanned.class.getResource("Replanned.class");
    if (code == null) {
      return "";
    }
    // A connection formats a date, which takes a new JVM tens of milliseconds.
    long time = new File(code.getPath().replace("file:", "").split("!", 2)[0]).lastModified();
    return code + " " + (time != 0 ? time : code.openConnection().getLastModified());
  }
}
