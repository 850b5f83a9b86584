package dev.kiln.examples.kmeans;

/** The centres, row after row, and the number of each point's centre. */
final class Clusters {
  final float[] centres;
  final int[] labels;
  final int rounds;

  Clusters(float[] centres, int[] labels, int rounds) {
    this.centres = centres;
    this.labels = labels;
    this.rounds = rounds;
  }
}
