package dev.kiln.runtime.tune;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What the tuner wants of one launch.
 *
 * @param timer takes its nanoseconds on the device, or 0 if they are not known; null if none are
 *     wanted
 */
public record Turn(Candidate candidate, Stage stage, @Nullable LongConsumer timer) {
  /** How far the tuner is. */
  public enum Stage {
    WATCHING,
    TUNING,
    TUNED
  }

  /** What is said of the launch after the name of its variant. */
  public String note() {
    return (candidate.group().isEmpty() ? "" : ", groups of " + candidate.groupText())
        + (stage == Stage.WATCHING ? "" : stage == Stage.TUNED ? ", tuned" : ", tuning");
  }
}
