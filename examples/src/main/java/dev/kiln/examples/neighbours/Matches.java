package dev.kiln.examples.neighbours;

/** For each query in turn, the numbers and scores of its {@link #TOP} best matches, best first. */
final class Matches {
  static final int TOP = 10;

  final int[] ids;
  final float[] scores;

  Matches(int queries) {
    ids = new int[queries * TOP];
    scores = new float[queries * TOP];
  }
}
