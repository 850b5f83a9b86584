package dev.kiln.tests.generator;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
public final class Dice {
  private final SplittableRandom random;

  /** Dice that fall the same way for the same seed. */
  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** From 0 up to but without the bound. */
  public int below(int bound) {
    return random.nextInt(bound);
  }

  /** Both ends included. */
  public int between(int least, int most) {
    return least + below(most - least + 1);
  }

  /** True in so many of a hundred throws. */
  public boolean percent(int chance) {
    return below(100) < chance;
  }

  /** 64 random bits. */
  public long bits() {
    return random.nextLong();
  }

  /** One of the choices. */
  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** One of the numbers. */
  public int number(int... choices) {
    return choices[below(choices.length)];
  }

  /** One of the words, which spaces separate. */
  String word(String words) {
    return pick(List.of(words.split(" ", -1)));
  }

  /** One of the templates, with {@code $0}, {@code $1}... replaced by the parts. */
  String fill(List<String> templates, Object... parts) {
    String text = pick(templates);
    for (int p = 0; p < parts.length; p++) {
      text = text.replace("$" + p, parts[p].toString());
    }
    return text;
  }
}
