package dev.kiln.examples.llama;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;
import dev.kiln.math.Float8;
import dev.kiln.math.Half;

/**
 * The kernels between the matrix products. Dimension 1 counts tokens, so they serve a prompt and a
 * decode step alike. {@code position[0]} is the place of the first token in the text.
 */
final class Layers {
  static final int GROUP = 256;

  private Layers() {}

  /** Each group sums the whole row for itself, which takes less time than another launch. */
  @Kernel(
      group = {GROUP, 1},
      subgroup = 32,
      math = MathMode.FAST)
  static void normalise(
      WorkItem item,
      int width,
      float epsilon,
      float[] gains,
      float[] state,
      float[] x,
      byte[] xBytes,
      float[] xScales) {
    int i = item.globalId(0);
    int row = item.globalId(1) * width;
    float squares = 0;
    for (@Unroll(4) int j = item.localId(0); j < width / 4; j += GROUP) {
      Float4 four = Float4.load(state, row + 4 * j);
      squares += four.dot(four);
    }
    float size = (float) Math.sqrt(item.sum(squares) / width + epsilon);
    float value = i < width ? state[row + i] / size * gains[i] : 0;
    emit(item, i < width, row + i, value, x, xBytes, xScales);
  }

  /**
   * A token's row holds its queries, keys and values. This turns each pair of the first two by the
   * angle of its position, and puts the last two in the cache.
   */
  @Kernel(math = MathMode.FAST)
  static void rotate(
      @Index int pair,
      @Index int t,
      int headSize,
      int queryWidth,
      int kvWidth,
      int[] position,
      float[] turns,
      float[] qkv,
      float[] queries,
      short[] keys,
      short[] values) {
    int i = 2 * pair;
    int at = t * (queryWidth + 2 * kvWidth) + i;
    int place = position[0] + t;
    float a = qkv[at];
    float b = qkv[at + 1];
    float cos = turns[place * headSize + i % headSize];
    float sin = turns[place * headSize + i % headSize + 1];
    if (i < queryWidth) {
      queries[t * queryWidth + i] = a * cos - b * sin;
      queries[t * queryWidth + i + 1] = a * sin + b * cos;
    } else if (i < queryWidth + kvWidth) {
      int to = place * kvWidth + i - queryWidth;
      Half.store(keys, to, a * cos - b * sin);
      Half.store(keys, to + 1, a * sin + b * cos);
      Half.store(values, to, qkv[at + kvWidth]);
      Half.store(values, to + 1, qkv[at + kvWidth + 1]);
    }
  }

  /**
   * A group takes one head of one token through the cache, 256 places at a time. First each item
   * scores one key. Then teams of items share out the values, eight numbers to an item. When a
   * higher score turns up, the sums so far shrink to match, so the softmax needs only one pass.
   */
  @Kernel(
      group = {GROUP, 1},
      subgroup = 32,
      math = MathMode.FAST)
  static void attend(
      WorkItem item,
      @Local(GROUP) float[] weights,
      @Local(8 * GROUP) float[] sums,
      @Specialize int headSize,
      @Specialize int heads,
      @Specialize int kvHeads,
      int context,
      int[] position,
      float[] queries,
      short[] keys,
      short[] values,
      float[] x,
      byte[] xBytes,
      float[] xScales) {
    int l = item.localId(0);
    int t = item.groupId(1);
    int query = (t * heads + item.groupId(0)) * headSize;
    int kvHead = item.groupId(0) / (heads / kvHeads);
    int team = l / (headSize / 8);
    int teams = GROUP / (headSize / 8);
    // With this bound, the host can check the cache's indexes once for the whole launch.
    int places = Math.min(position[0] + t + 1, context);
    float highest = -Float.MAX_VALUE;
    float total = 0;
    Float8 sum = Float8.splat(0);
    for (int first = 0; first < places; first += GROUP) {
      float score = -Float.MAX_VALUE;
      if (first + l < places) {
        int key = ((first + l) * kvHeads + kvHead) * headSize;
        score = 0;
        for (@Unroll int d = 0; d < headSize / 8; d++) {
          score += Half.load8(keys, key + 8 * d).dot(Float8.load(queries, query + 8 * d));
        }
        score /= (float) Math.sqrt(headSize);
      }
      float before = highest;
      highest = Math.max(highest, item.max(score));
      float shrink = (float) Math.exp(before - highest);
      weights[l] = (float) Math.exp(score - highest);
      total = total * shrink + weights[l];
      sum = sum.mul(shrink);
      item.barrier();
      int count = Math.min(GROUP, places - first);
      for (@Unroll(8) int p = team; p < count; p += teams) {
        int value = ((first + p) * kvHeads + kvHead) * headSize + 8 * (l % (headSize / 8));
        sum = sum.add(Half.load8(values, value).mul(weights[p]));
      }
      item.barrier();
    }
    sum.div(item.sum(total)).store(sums, 8 * l);
    item.barrier();
    float mixed = 0;
    for (int each = 0; each < teams && l < headSize; each++) {
      mixed += sums[each * headSize + l];
    }
    emit(item, l < headSize, query + l, mixed, x, xBytes, xScales);
  }

  /** SwiGLU. A token's row holds its gates, and then what they let through. */
  @Kernel(
      group = {GROUP, 1},
      subgroup = 32,
      math = MathMode.FAST)
  static void gate(
      WorkItem item, int hidden, float[] both, float[] x, byte[] xBytes, float[] xScales) {
    int i = item.globalId(0);
    int row = item.globalId(1) * hidden;
    float value = 0;
    if (i < hidden) {
      float gate = both[2 * row + i];
      value = gate / (1 + (float) Math.exp(-gate)) * both[2 * row + hidden + i];
    }
    emit(item, i < hidden, row + i, value, x, xBytes, xScales);
  }

  /** Stores the next product's input, as floats and as bytes with a scale for each 32. */
  private static void emit(
      WorkItem item,
      boolean inside,
      int i,
      float value,
      float[] x,
      byte[] xBytes,
      float[] xScales) {
    float scale = item.subgroup().max(Math.abs(value)) / 127;
    if (inside) {
      x[i] = value;
      xBytes[i] = (byte) Math.round(scale == 0 ? 0 : value / scale);
      if (item.subgroup().lane() == 0) {
        xScales[i / 32] = scale;
      }
    }
  }

  /** Ends a step. Arg-max picks a NaN if there is one, so one test covers all the logits. */
  @Kernel
  static void advance(@Index int i, float[] logits, int[] token, int[] position) {
    if (!Float.isFinite(logits[token[i]])) {
      throw new IllegalArgumentException("The model is damaged: it gives " + logits[token[i]]);
    }
    position[i]++;
  }
}
