package dev.kiln.examples.llama;

import dev.kiln.KernelCode;
import dev.kiln.math.Half;

/**
 * Where the rows of a layer's first product go: the queries, and then the keys and the values for
 * the cache. Each pair of the first two turns by the angle of its token's place in the text.
 *
 * @param context the places that the cache has
 */
@KernelCode
record Cache(int headSize, int queryWidth, int kvWidth, int context) {
  /** With these bounds, the host can check the cache's indexes once for the whole launch. */
  int place(int position) {
    return Math.max(0, Math.min(position, context - 1));
  }

  /** Stores row {@code i} of token {@code t}, given the value of the other row of its pair. */
  void store(
      int t,
      int position,
      int i,
      float value,
      float other,
      float[] turns,
      short[] queries,
      short[] keys,
      short[] values) {
    int place = place(position);
    int pair = (place * headSize + i % headSize) >> 1;
    float turned = value * turns[2 * pair] + ((i & 1) == 0 ? -other : other) * turns[2 * pair + 1];
    if (i < queryWidth) {
      Half.store(queries, t * queryWidth + i, turned);
    } else if (i < queryWidth + kvWidth) {
      Half.store(keys, place * kvWidth + i - queryWidth, turned);
    } else if (i < queryWidth + 2 * kvWidth) {
      Half.store(values, place * kvWidth + i - queryWidth - kvWidth, value);
    }
  }
}
