package dev.kiln.benchmarks.measure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Times contenders in turns, so that a change of clock speed or load falls on all of them. A sample
 * is the wall-clock time of a batch of runs, divided by its length.
 *
 * @param rounds the most samples of each contender
 * @param warmUp seconds that each contender runs before it is timed
 * @param batch seconds that a sample should last
 * @param budget seconds of samples after which a slow contender sits out
 */
public record Race(int rounds, double warmUp, double batch, double budget) {
  /** Returns a timing for each contender, in their order. */
  public List<Timing> run(Contender... contenders) {
    List<Lane> lanes = new ArrayList<>();
    for (Contender contender : contenders) {
      lanes.add(new Lane(contender));
    }
    List<Lane> order = new ArrayList<>(lanes);
    for (int round = 0; round < rounds; round++) {
      order.stream().filter(lane -> lane.spent < budget).forEach(Lane::sample);
      Collections.rotate(order, 1);
    }
    return lanes.stream().map(lane -> Timing.of(lane.samples)).toList();
  }

  /** Returns this race with a warm-up long enough for the JIT to finish with host code. */
  public Race forHostCode() {
    return new Race(rounds, 8 * warmUp, batch, budget);
  }

  /** Returns this race with a warm-up for jobs so short that the JIT's last tier shows. */
  public Race forLaunches() {
    return new Race(rounds, 40 * warmUp, batch, budget);
  }

  /** Returns this race with fewer samples, for contenders that are far apart. */
  public Race brief() {
    return new Race(Math.min(rounds, 5), warmUp, batch, budget / 2);
  }

  /** Returns the candidate that wins a short race. */
  public <T extends Contender> T fastest(List<T> candidates) {
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    List<Timing> timings =
        new Race(Math.min(rounds, 3), 0, batch / 4, budget / 20)
            .run(candidates.toArray(Contender[]::new));
    int best = 0;
    for (int i = 1; i < timings.size(); i++) {
      best = timings.get(i).median() < timings.get(best).median() ? i : best;
    }
    return candidates.get(best);
  }

  private final class Lane {
    private final Contender contender;
    private final List<Double> samples = new ArrayList<>();
    private int length = 1;
    private double spent;

    Lane(Contender contender) {
      this.contender = contender;
      // The first run may build a program, so it says nothing about the others.
      contender.run(1);
      double warm = 0;
      while (warm < Math.max(warmUp, batch)) {
        double seconds = time();
        warm += seconds;
        length = (int) Math.max(1, Math.min(4.0 * length, length * batch / seconds));
      }
    }

    void sample() {
      if (length > 1) {
        // Takes the cost of changing from another contender's context or caches.
        contender.run(1);
      }
      double seconds = time();
      spent += seconds;
      samples.add(seconds / length);
    }

    private double time() {
      long start = System.nanoTime();
      contender.run(length);
      return (System.nanoTime() - start) * 1e-9;
    }
  }
}
