package dev.kiln.runtime.launch;

import dev.kiln.compiler.merge.Merge;
import dev.kiln.runtime.tune.Candidate;
import dev.kiln.runtime.tune.Turn;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns what the tuner wants of the launches that share a choice into other choices. */
final class TunedChoices {
  private final Tuners tuners;
  private @Nullable SizeClass sizeClass;
  private final Map<Candidate, Choice> candidates = new HashMap<>();

  private @Nullable Choice last;

  private volatile @Nullable Choice settled;

  TunedChoices(Tuners tuners) {
    this.tuners = tuners;
  }

  /** The choice for a launch, given the one that it would have untuned. */
  Choice next(Choice plain, PreparedLaunch launch) {
    Choice known = settled;
    return known != null ? known : tuners.areAwake() ? ask(plain, launch) : plain;
  }

  private synchronized Choice ask(Choice plain, PreparedLaunch launch) {
    SizeClass own = sizeClass != null ? sizeClass : tuners.find(plain, launch);
    sizeClass = own;
    if (own == null) {
      settled = plain;
      return plain;
    }
    Turn turn = own.tuner.turn(launch.range().count());
    if (last == null || !turn.equals(last.turn())) {
      Choice found =
          candidates.computeIfAbsent(
              turn.candidate(), wanted -> choose(wanted.merge(), own, plain, launch));
      if (found == null) {
        // It breaks a condition that others of its class meet.
        settled = plain;
        return plain;
      }
      last = found.in(turn);
    }
    if (turn.stage() == Turn.Stage.TUNED) {
      own.keepOnly(turn.candidate().merge());
      candidates.clear();
      settled = last;
    }
    return last;
  }

  private static @Nullable Choice choose(
      Merge merge, SizeClass own, Choice plain, PreparedLaunch launch) {
    return merge.isNone()
        ? plain.regrouped()
        : own.plan(merge)
            .filter(plan -> plan.suits(launch::rememberedValueOf))
            .map(plain::merged)
            .orElse(null);
  }
}
