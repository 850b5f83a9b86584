package dev.kiln.runtime.tune;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Times a challenger against the holder, in pairs of launches that follow each other. Launches that
 * are alike still differ in their work, so the challenger must win most pairs, and the sum.
 */
final class Contest {
  static final int MOST_PAIRS = 7;

  /** A gain that is worth the risk of its being noise. */
  private static final double MARGIN = 0.997;

  final Candidate challenger;
  private final List<Double> ratios = new ArrayList<>();
  private double holderTotal;
  private double challengerTotal;

  Contest(Candidate challenger) {
    this.challenger = challenger;
  }

  /** They take turns to go first, in case a program's launches alternate in their work. */
  boolean challengerLeads(int laterPair) {
    return (ratios.size() + laterPair) % 2 == 0;
  }

  /** The times are for one index. */
  void add(double holderTime, double challengerTime) {
    ratios.add(challengerTime / holderTime);
    holderTotal += holderTime;
    challengerTotal += challengerTime;
  }

  boolean isWon() {
    boolean clearly = ratios.size() >= 3 && Collections.max(ratios) < 0.95;
    return clearly
        || (ratios.size() == MOST_PAIRS && !isLost() && challengerTotal < MARGIN * holderTotal);
  }

  boolean isOver() {
    return isWon() || isLost() || ratios.size() == MOST_PAIRS;
  }

  private boolean isLost() {
    return (ratios.size() >= 2 && Collections.min(ratios) > 1.05)
        || ratios.stream().filter(ratio -> ratio >= 1).count() > 2;
  }
}
