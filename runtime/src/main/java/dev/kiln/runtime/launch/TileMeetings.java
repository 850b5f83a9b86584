package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.collision.TileMarks;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Outline;
import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.plan.Specialising;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Recent;
import dev.kiln.runtime.check.Rehearsal;
import dev.kiln.runtime.layout.Placement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Refuses a launch in which one index reads what another writes, where either does so with a tile.
 * A launch has few tiles, so the host works out where each lies. That is exact for any order of
 * tiles, and costs the device nothing. What data decide is left to {@link TileMarks}.
 */
final class TileMeetings {
  private static final int MOST_FORMS = 256;

  /** Enough for each step of a blocked factorisation. */
  private static final int MOST_VERDICTS = 1024;

  private final LinkedKernel kernel;
  private final KernelSpec spec;

  /** The inputs that a kernel with tiles both reads and writes. */
  private final List<Integer> changed = new ArrayList<>();

  private final Recent<List<Object>, Optional<Rehearsal>> rehearsals = new Recent<>(MOST_FORMS);
  private final Recent<List<Object>, Optional<List<Touch>>> verdicts = new Recent<>(MOST_VERDICTS);

  TileMeetings(LinkedKernel kernel) {
    this.kernel = kernel;
    spec = kernel.spec;
    for (Input input : spec.inputs()) {
      if (spec.hasTiles() && input.use() == Input.Use.READWRITE) {
        changed.add(input.number());
      }
    }
  }

  /** Whether a launch that reaches no written array twice needs a {@link #check}. */
  boolean needsCheck() {
    return !changed.isEmpty();
  }

  /** Gives the inputs in which only the run can tell, each with the fault for a meeting. */
  Map<Integer, Site> check(PreparedLaunch launch, Set<Integer> shared) {
    if (!spec.hasTiles() || (changed.isEmpty() && shared.isEmpty()) || launch.range().count() < 2) {
      return Map.of();
    }
    Map<Integer, Site> marked = new TreeMap<>();
    List<Expr> special = Specialising.values(spec.inputs(), launch::rememberedValueOf);
    for (Set<Integer> inputs : byBuffer(launch, shared)) {
      if (!areApart(launch, inputs, special)) {
        Input written =
            inputs.stream()
                .map(spec.inputs()::get)
                .filter(input -> input.use().writes())
                .findFirst()
                .orElseThrow();
        inputs.forEach(input -> marked.put(input, TileMarks.site(spec.sites(), written)));
      }
    }
    return marked;
  }

  private List<Set<Integer>> byBuffer(PreparedLaunch launch, Set<Integer> shared) {
    List<Set<Integer>> all = new ArrayList<>();
    for (int input : changed) {
      if (!shared.contains(input)) {
        all.add(Set.of(input));
      }
    }
    for (int input : shared) {
      Set<Integer> same = new TreeSet<>(shared);
      same.removeIf(
          other -> !launch.array(other).allocation().equals(launch.array(input).allocation()));
      if (!all.contains(same)) {
        all.add(same);
      }
    }
    return all;
  }

  private boolean areApart(PreparedLaunch launch, Set<Integer> inputs, List<Expr> special) {
    if (meeting(launch, inputs, special, false).filter(List::isEmpty).isPresent()) {
      return true;
    }
    List<Touch> sure = meeting(launch, inputs, special, true).orElse(List.of());
    if (!sure.isEmpty()) {
      Finding finding = finding(sure.get(0), sure.get(1));
      throw kernel.refusal("cannot run over " + launch.range() + ". " + finding.message());
    }
    return false;
  }

  /** What {@link Rehearsal#run} gives, for the accesses that are sure or for all that may be. */
  private Optional<List<Touch>> meeting(
      PreparedLaunch launch, Set<Integer> inputs, List<Expr> special, boolean sure) {
    Rehearsal rehearsal =
        rehearsals
            .get(List.of(inputs, special, sure), () -> rehearsal(launch, inputs, special, sure))
            .orElse(null);
    if (rehearsal == null) {
      return Optional.of(List.of());
    }
    List<Object> key = new ArrayList<>(List.of(rehearsal, launch.range(), rehearsal.reads(launch)));
    for (int input : inputs) {
      Placement place = launch.array(input).placement();
      key.add(List.of(place.from(), place.to()));
    }
    return verdicts.get(key, () -> rehearsal.run(launch));
  }

  private Optional<Rehearsal> rehearsal(
      PreparedLaunch launch, Set<Integer> inputs, List<Expr> special, boolean sure) {
    try {
      Outline outline = kernel.planner.outline(launch.backend(), inputs, special, sure);
      // The walks of the IR recurse as deeply as the kernel nests.
      return outline.touches().isEmpty()
          ? Optional.empty()
          : Optional.of(Daemons.onLargeStack(() -> new Rehearsal(outline)));
    } catch (IOException e) {
      throw new KilnException("The tiles of " + kernel.name + " could not be checked: " + e, e);
    }
  }

  private Finding finding(Touch write, Touch read) {
    Kernel code = spec.lowered().orElseThrow();
    List<Position> trail = write.origin().inUserCode(code);
    return new Finding(
        Problem.DEPENDENCE,
        List.of(
            name(write),
            trail.get(0).fileAndLine(),
            "reads",
            write.memory().equals(read.memory())
                ? ""
                : " through " + name(read) + ", which is the same array,",
            read.origin().inUserCode(code).get(0).fileAndLine(),
            "Give each index its own tiles, or load from one array and store to another"),
        trail);
  }

  private String name(Touch touch) {
    return TileMarks.name(spec.inputs().get(touch.memory().input()));
  }
}
