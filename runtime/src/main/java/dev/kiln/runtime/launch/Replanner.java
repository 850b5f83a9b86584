package dev.kiln.runtime.launch;

import dev.kiln.compiler.adapt.Adapter;
import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.adapt.Routines;
import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.description.DescriptionReader;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Outline;
import dev.kiln.compiler.description.Preloading;
import dev.kiln.compiler.description.Replanned;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.plan.Planner;
import dev.kiln.compiler.plan.Specialising;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.compiler.tile.Footprints;
import dev.kiln.compiler.tile.MatrixUnit;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.DiskCache;
import dev.kiln.runtime.backend.Resource;
import dev.kiln.runtime.backend.Settings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Runs the compiler's passes on a kernel's IR at a launch, and keeps their plans on disk. */
final class Replanner {
  private final String owner;
  private final KernelSpec spec;

  Replanner(String owner, KernelSpec spec) {
    this.owner = owner;
    this.spec = spec;
  }

  /**
   * What the kernel needs and a device lacks, and what that has for its tiles.
   *
   * @param special the specialised values of a kernel with tiles, since a branch that is not taken
   *     would still cost it local memory
   */
  record Target(Set<Feature> missing, MatrixUnit unit, List<Expr> special) {
    /** Whether the build's plan suits it. */
    boolean isUsual() {
      return missing.isEmpty() && unit.kind() == MatrixUnit.Kind.PLAIN && special.isEmpty();
    }
  }

  Target target(Backend device, ToLongFunction<Expr.Host> launch) {
    Set<Feature> missing = EnumSet.noneOf(Feature.class);
    spec.needs().stream().filter(device.lacks()::contains).forEach(missing::add);
    if (!spec.hasTiles()) {
      return new Target(missing, MatrixUnit.NONE, List.of());
    }
    return new Target(missing, device.matrixUnit(), Specialising.values(spec.inputs(), launch));
  }

  /**
   * A plan for a device.
   *
   * @param failed tells the launches that it is for from those of other plans
   * @param launch one of those, or null for a plan that suits all
   */
  LinkedVariants plan(Target target, String failed, @Nullable KnownLaunch launch)
      throws IOException {
    return load(
        target,
        failed,
        kernel ->
            launch == null
                ? Planner.plan(kernel, target.unit())
                : Planner.replan(kernel, launch, target.unit()));
  }

  /**
   * A plan with one variant, which merges the items of a launch that shares no written memory.
   *
   * @param like tells the launches that it is for from those of other plans
   * @param fixed gives those of the launch's numbers that the variant may be fitted to
   */
  Optional<LinkedVariants> merged(
      Backend device,
      String like,
      ToLongFunction<Expr.Host> launch,
      ToLongFunction<Expr.Host> fixed,
      Merge merge)
      throws IOException {
    var known = new KnownLaunch(TermTable.tester(launch), Set.of(), false);
    return Optional.of(
            load(
                target(device, launch),
                merge + " " + like,
                kernel -> Planner.merge(kernel, known, fixed, merge)))
        .filter(plan -> !plan.variants.list().isEmpty() && plan.obstacles.isEmpty());
  }

  /**
   * Gives the {@link Footprints} of some inputs, and keeps them on disk if a device's plans are.
   */
  Outline outline(Backend device, Set<Integer> inputs, List<Expr> special, boolean sure)
      throws IOException {
    return cached(
        device.runsInJava() ? null : DiskCache.configured(false),
        "outline " + inputs + sure + special,
        Outline.class,
        () -> {
          Kernel whole = Specialising.apply(spec.lowered().orElseThrow(), special);
          var footprints = new Footprints(whole, inputs, sure);
          return footprints.mayClash()
              ? new Outline(whole.with(footprints.body), footprints.touches)
              : new Outline(whole.with(List.of()), List.of());
        });
  }

  private LinkedVariants load(Target target, String purpose, Function<Kernel, Plan> planner)
      throws IOException {
    Set<Feature> missing = target.missing();
    byte[] routines =
        missing.isEmpty() ? new byte[0] : Resource.required(Replanner.class, Routines.PATH);
    Replanned plan =
        cached(
            DiskCache.configured(false),
            String.join(
                "\0",
                missing
                    + " "
                    + target.unit().kind()
                    + target.unit().localBytes()
                    + target.special(),
                purpose,
                String.valueOf(Codec.checksum(ByteBuffer.wrap(routines)))),
            Replanned.class,
            () -> {
              Settings.LOG.log(Level.DEBUG, "Planning " + spec.name() + " of " + owner + " again");
              Daemons.meanwhile(Preloading::passes);
              Kernel kernel = Specialising.apply(spec.lowered().orElseThrow(), target.special());
              return Replanned.of(owner, planner.apply(kernel), adapter(missing, routines));
            });
    List<String> source = plan.source().lines().toList();
    return new LinkedVariants(
        plan.variants(), variant -> variant.program(source), plan.obstacles());
  }

  private static @Nullable Adapter adapter(Set<Feature> missing, byte[] routines) {
    try {
      return missing.isEmpty()
          ? null
          : new Adapter(missing, DescriptionReader.read(routines, Routines.class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private <T> T cached(@Nullable DiskCache cache, String purpose, Class<T> type, Supplier<T> passes)
      throws IOException {
    String key =
        String.join(
            "\0",
            "plan",
            compilerStamp(),
            owner,
            purpose,
            new String(spec.code(), StandardCharsets.ISO_8859_1));
    byte[] stored = cache == null ? null : cache.load(key);
    if (stored != null) {
      return DescriptionReader.read(stored, type);
    }
    // Passes recurse as deep as the code nests, and the caller may have little stack left.
    return Daemons.onLargeStack(
        () -> {
          T made = passes.get();
          if (cache != null) {
            cache.store(key, Codec.write(made));
          }
          return made;
        });
  }

  /** It changes with the compiler's jar, so that no plan outlives a mended pass. */
  static String compilerStamp() {
    URL code = Replanned.class.getResource("Replanned.class");
    if (code == null) {
      return "";
    }
    // A connection formats a date, which takes a new JVM tens of milliseconds.
    long time = new File(code.getPath().replace("file:", "").split("!", 2)[0]).lastModified();
    try {
      return code + " " + (time != 0 ? time : code.openConnection().getLastModified());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
