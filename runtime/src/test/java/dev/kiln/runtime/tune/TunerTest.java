package dev.kiln.runtime.tune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Range;
import dev.kiln.compiler.merge.Merge;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tuner's decisions, on a device whose times are made up. */
class TunerTest {
  private static final long MILLISECOND = 1_000_000;
  private static final Range RANGE = Range.of(4096, 4096);

  private final List<Merge> built = new CopyOnWriteArrayList<>();

  private final Tuner.Workshop workshop =
      new Tuner.Workshop() {
        @Override
        public Optional<Merge> build(Merge merge) {
          built.add(merge);
          return Optional.of(merge);
        }

        @Override
        public Optional<String> recall() {
          return Optional.empty();
        }

        @Override
        public void note(String text) {}
      };

  @Test
  void findsTheFastestMergeAndThenItsGroup() {
    Tuner tuner = tuner(0, Long.MAX_VALUE);
    ToLongFunction<Candidate> time =
        way ->
            10 * MILLISECOND
                + Math.abs(way.merge().lanes() - 32) * MILLISECOND
                - (way.group().equals(List.of(16, 8)) ? MILLISECOND : 0);

    assertThat(tuned(tuner, time)).isEqualTo(new Candidate(Merge.parse("4x8u4"), List.of(16, 8)));
  }

  @Test
  void isNotMisledByLaunchesThatAlternateInTheirWork() {
    long[] launches = {0};
    ToLongFunction<Candidate> time =
        way -> (launches[0]++ % 2 * 9 + 1) * (way.equals(Candidate.PLAIN) ? 10 : 13) * MILLISECOND;

    assertThat(tuned(tuner(0, Long.MAX_VALUE), time)).isEqualTo(Candidate.PLAIN);
  }

  @Test
  void timesAWholeContestAtOnceWhenTheHostIsFarAhead() {
    Tuner tuner = tuner(0, Long.MAX_VALUE);
    Set<Candidate> tried = new HashSet<>();
    int batchesWithTrials = 0;
    List<Turn> batch;
    do {
      batch = Stream.generate(() -> tuner.turn(RANGE.count())).limit(200).toList();
      List<Turn> timed = batch.stream().filter(turn -> turn.timer() != null).toList();
      timed.forEach(
          turn ->
              Objects.requireNonNull(turn.timer())
                  .accept(turn.candidate().merge().y() == 4 ? MILLISECOND : 2 * MILLISECOND));
      timed.forEach(turn -> tried.add(turn.candidate()));
      batchesWithTrials += timed.size() > 1 ? 1 : 0;
    } while (batch.get(0).stage() != Turn.Stage.TUNED);

    assertThat(batch.get(0).candidate().merge()).isEqualTo(Merge.parse("4x4u4"));
    // A contest that starts at the end of a batch reaches into the next.
    assertThat(batchesWithTrials).isLessThanOrEqualTo(2 * tried.size());
  }

  @Test
  void losesLittleTimeToSlowCandidates() {
    long[] plainAndLost = {0, 0};
    tuned(
        tuner(0, Long.MAX_VALUE),
        way -> {
          long extra = way.equals(Candidate.PLAIN) ? 0 : 19 * MILLISECOND;
          plainAndLost[0] += MILLISECOND;
          plainAndLost[1] += extra;
          return MILLISECOND + extra;
        });

    assertThat(plainAndLost[1]).isPositive().isLessThan(plainAndLost[0] / 8);
  }

  @Test
  void buildsNothingForAKernelThatHasUsedLittleTimeAndTimesFewOfItsLaunches() {
    Tuner tuner = tuner(1000_000 * MILLISECOND, Long.MAX_VALUE);

    assertThat(
            IntStream.range(0, 9000)
                .filter(i -> launch(tuner, way -> MILLISECOND).timer() != null)
                .count())
        .isLessThan(20);
    assertThat(built).isEmpty();
  }

  @Test
  void triesNothingOnLaunchesThatAreTooShortToTimeOrLongEnoughToBeStopped() {
    for (long nanos : new long[] {5000, 300 * MILLISECOND}) {
      Tuner tuner = tuner(0, 200 * MILLISECOND);
      for (int i = 0; i < 10_000; i++) {
        assertThat(launch(tuner, way -> nanos).stage()).isEqualTo(Turn.Stage.WATCHING);
      }
    }
    assertThat(built).isEmpty();
  }

  private Tuner tuner(long search, long longest) {
    return new Tuner(workshop, RANGE, new Limits(search, 0, 0, longest, 1));
  }

  private static Candidate tuned(Tuner tuner, ToLongFunction<Candidate> time) {
    Turn turn = launch(tuner, time);
    while (turn.stage() != Turn.Stage.TUNED) {
      turn = launch(tuner, time);
    }
    return turn.candidate();
  }

  private static Turn launch(Tuner tuner, ToLongFunction<Candidate> time) {
    Turn turn = tuner.turn(RANGE.count());
    long nanos = time.applyAsLong(turn.candidate());
    if (turn.timer() != null) {
      turn.timer().accept(nanos);
    }
    return turn;
  }
}
