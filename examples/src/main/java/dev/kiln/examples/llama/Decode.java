package dev.kiln.examples.llama;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import dev.kiln.Subgroup;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;
import dev.kiln.math.FloatMath;
import dev.kiln.math.Half;

/**
 * The kernels for one token. Reading the weights takes only microseconds, so a launch saved counts:
 * a group makes 32 rows of a product, and goes on to make a block of the next {@link Vector}.
 */
final class Decode {
  static final int GROUP = 32 * Vector.TEAM;

  /** The items that share a key, and the subgroups of a group. */
  private static final int KEY_LANES = 8;

  private static final int SUBGROUPS = GROUP / 32;

  private Decode() {}

  /** Makes the first vector. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void begin(WorkItem item, @Specialize int blocks, float[] gains, float[] state, int[] next) {
    int i = Math.min(item.globalId(0), 32 * blocks - 1);
    Vector.write(item.subgroup(), true, item.globalId(0) / 32, state[i] * gains[i], state[i] * state[i], blocks, next);
  }

  /** Makes queries, keys and values, from row {@code first} of them on. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void project(
      WorkItem item, @Local(32) float[] rows, @Specialize Format format, @Specialize int blocks, int[] bodies, short[] heads, int[] x,
      float epsilon, Cache cache, int first, int[] position, float[] turns, short[] queries, short[] keys, short[] values) {
    float norm = Vector.norm(item.subgroup(), epsilon, blocks, x);
    share(item, rows, norm * Vector.dot(item, format, bodies, heads, row(item), blocks, x));
    int l = item.localId(0);
    if (l < 32) {
      cache.store(0, position[0], first + 32 * item.groupId(0) + l, rows[l], rows[(l ^ 1) & 31], turns, queries, keys, values);
    }
  }

  /** Adds a product to the state, and applies the gains of the next normalisation. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void add(
      WorkItem item, @Local(32) float[] rows, @Specialize Format format, @Specialize int blocks, int[] bodies, short[] heads, int[] x,
      float[] gains, float[] state, int[] next) {
    int lane = item.subgroup().lane();
    int i = 32 * item.groupId(0) + lane;
    float before = state[i];
    float gain = gains[i];
    float value = before + share(item, rows, Vector.dot(item, format, bodies, heads, row(item), blocks, x));
    if (item.localId(0) < 32) {
      state[i] = value;
    }
    Vector.write(item.subgroup(), item.localId(0) < 32, item.groupId(0), value * gain, value * value, item.groupCount(0), next);
  }

  /** SwiGLU: one matrix gives the gates, and another what they let through. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void gate(
      WorkItem item, @Local(32) float[] rows, @Specialize Format format, @Specialize Format upFormat, @Specialize int blocks,
      int[] bodies, short[] heads, int[] upBodies, short[] upHeads, int[] x, float epsilon, int[] next) {
    float norm = Vector.norm(item.subgroup(), epsilon, blocks, x);
    float gate = norm * Vector.dot(item, format, bodies, heads, row(item), blocks, x);
    float up = norm * Vector.dot(item, upFormat, upBodies, upHeads, row(item), blocks, x);
    float value = share(item, rows, silu(gate) * up);
    Vector.write(item.subgroup(), item.localId(0) < 32, item.groupId(0), value, 0, item.groupCount(0), next);
  }

  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void score(
      WorkItem item, @Specialize Format format, @Specialize int blocks, int[] bodies, short[] heads, int[] x, float epsilon, float[] logits) {
    int row = Math.min(row(item), logits.length - 1);
    float value = Vector.norm(item.subgroup(), epsilon, blocks, x) * Vector.dot(item, format, bodies, heads, row, blocks, x);
    if (item.localId(0) % Vector.TEAM == 0 && row == row(item)) {
      logits[row] = value;
    }
  }

  /**
   * A group takes one head. Each eight items go through their share of the cache, and when a higher
   * score turns up, their sums so far shrink to match. At the end all meet in the same way.
   */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void attend(
      WorkItem item, @Local({SUBGROUPS, 256}) float[][] parts, @Specialize int fours, int shared, Cache cache, int[] position,
      short[] queries, short[] keys, short[] values, int[] next) {
    Subgroup lanes = item.subgroup();
    int l = item.localId(0);
    int size = 4 * KEY_LANES * fours;
    int last = cache.place(position[0]);
    Float4[] query = new Float4[fours];
    float[] sums = new float[4 * fours];
    for (int j = 0; j < fours; j++) {
      query[j] = Half.load4(queries, item.groupId(0) * size + 4 * (KEY_LANES * j + l % KEY_LANES)).mul(FloatMath.rsqrt(size));
    }
    float highest = -Float.MAX_VALUE;
    float total = 0;
    for (@Unroll(4) int turn = 0; turn <= last / (GROUP / KEY_LANES); turn++) {
      int place = turn * (GROUP / KEY_LANES) + l / KEY_LANES;
      int at = Math.min(place, last) * (cache.kvWidth() / 4) + item.groupId(0) / shared * (size / 4) + l % KEY_LANES;
      float score = 0;
      for (int j = 0; j < fours; j++) {
        score += query[j].dot(Half.load4(keys, 4 * (at + KEY_LANES * j)));
      }
      score = Vector.sum(lanes, score, 1, KEY_LANES);
      float higher = place <= last && score > highest ? score : highest;
      float shrink = (float) Math.exp(highest - higher);
      float weight = place <= last ? (float) Math.exp(score - higher) : 0;
      for (int j = 0; j < fours; j++) {
        Float4.load(sums, 4 * j).mul(shrink).add(Half.load4(values, 4 * (at + KEY_LANES * j)).mul(weight)).store(sums, 4 * j);
      }
      total = total * shrink + weight;
      highest = higher;
    }
    float shrink = (float) Math.exp(highest - item.max(highest));
    float share = shrink * KEY_LANES / item.sum(total * shrink);
    for (int d = 0; d < 4 * fours; d++) {
      float sum = Vector.sum(lanes, sums[d] * share, KEY_LANES, 32);
      if (lanes.lane() < KEY_LANES) {
        parts[lanes.id()][4 * (d / 4 * KEY_LANES + lanes.lane()) + d % 4] = sum;
      }
    }
    item.barrier();
    float mixed = 0;
    for (int each = 0; each < SUBGROUPS; each++) {
      mixed += parts[each][l & 255];
    }
    Vector.write(lanes, l < size, item.groupId(0) * fours + l / 32, mixed, 0, item.groupCount(0) * fours, next);
  }

  /** Ends a step. Arg-max picks a NaN if there is one, so one test covers all the logits. */
  @Kernel
  static void advance(@Index int i, float[] logits, int[] token, int[] position) {
    if (!Float.isFinite(logits[token[i]])) {
      throw new IllegalArgumentException("The model is damaged: it gives " + logits[token[i]]);
    }
    position[i]++;
  }

  static float silu(float x) {
    return x / (1 + (float) Math.exp(-x));
  }

  private static int row(WorkItem item) {
    return 32 * item.groupId(0) + item.localId(0) / Vector.TEAM;
  }

  /** Takes each team's row, and gives each lane of each subgroup one of them. */
  private static float share(WorkItem item, float[] rows, float value) {
    if (item.localId(0) % Vector.TEAM == 0) {
      rows[item.localId(0) / Vector.TEAM] = value;
    }
    item.barrier();
    return rows[item.subgroup().lane()];
  }
}
