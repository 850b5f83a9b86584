package dev.kiln.runtime.launch;

import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Capabilities;
import dev.kiln.runtime.backend.DiskCache;
import dev.kiln.runtime.backend.KernelBuild;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.tune.Limits;
import dev.kiln.runtime.tune.Tuner;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The launches of one variant that are tuned as one, and the merged plans that were built for them.
 */
final class SizeClass implements Tuner.Workshop {
  final Tuner tuner;
  private final LinkedKernel kernel;
  private final Backend device;
  private final LaunchNumbers numbers;
  private final Choice plain;
  private final int groupItems;
  private final Map<Merge, Optional<LinkedVariants>> plans = new ConcurrentHashMap<>();

  /** A merged variant without a launch. */
  private record Unlaunched(
      String name,
      KernelSpec kernel,
      Variant variant,
      String program,
      Map<Integer, Object> specials,
      long privateBytes)
      implements KernelBuild {
    @Override
    public Object value(int input) {
      return Objects.requireNonNull(specials.get(input));
    }
  }

  SizeClass(
      LinkedKernel kernel,
      Backend device,
      LaunchNumbers numbers,
      Choice plain,
      Range range,
      Limits limits) {
    this.kernel = kernel;
    this.device = device;
    this.numbers = numbers;
    this.plain = plain;
    groupItems = range.hasGroup() ? range.group(0) * range.group(1) * range.group(2) : 1;
    tuner = new Tuner(this, range, limits);
  }

  /** The plan of a merge that has been built. */
  Optional<LinkedVariants> plan(Merge merge) {
    return plans.getOrDefault(merge, Optional.empty());
  }

  /** Lets go of the programs that lost. */
  void keepOnly(Merge merge) {
    plans.keySet().retainAll(Set.of(merge));
  }

  @Override
  public Optional<Merge> build(Merge merge) {
    // A launch never waits for a build, as it would behind computeIfAbsent.
    if (!plans.containsKey(merge)) {
      plans.put(merge, make(merge));
    }
    return plan(merge).isPresent()
        ? Optional.of(merge)
        : merge.unroll() > 1 ? build(merge.unrolled(1)) : Optional.empty();
  }

  private Optional<LinkedVariants> make(Merge merge) {
    try {
      return kernel
          .planner
          .merged(device, name(), numbers, numbers, merge)
          .filter(this::buildsAndFits);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      Settings.LOG.log(Level.DEBUG, kernel.name + " cannot be merged as " + merge, e);
      return Optional.empty();
    }
  }

  /** A merged kernel may need so many registers that the user's group no longer fits. */
  private boolean buildsAndFits(LinkedVariants plan) {
    Choice choice = plain.merged(plan);
    Variant variant = choice.variant();
    var build =
        new Unlaunched(
            kernel.name,
            kernel.spec,
            variant,
            plan.program(variant),
            numbers.specials,
            choice.privateBytes());
    return (long) device.largestGroup(build) * variant.merge().lanes() >= groupItems;
  }

  @Override
  public Optional<String> recall() {
    return Optional.ofNullable(DiskCache.configured(false))
        .map(cache -> cache.load(key()))
        .map(text -> new String(text, StandardCharsets.UTF_8));
  }

  @Override
  public void note(String text) {
    Optional.ofNullable(DiskCache.configured(false))
        .ifPresent(cache -> cache.store(key(), text.getBytes(StandardCharsets.UTF_8)));
  }

  private String name() {
    return numbers.sizeClass() + plain.plan().program(plain.variant());
  }

  private String key() {
    Capabilities of = device.capabilities();
    return String.join("\0", "tuned", Replanner.compilerStamp(), of.name(), of.driver(), name());
  }
}
