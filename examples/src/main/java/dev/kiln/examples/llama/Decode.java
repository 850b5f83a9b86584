package dev.kiln.examples.llama;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import dev.kiln.Subgroup;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;
import dev.kiln.math.Float8;
import dev.kiln.math.FloatMath;
import dev.kiln.math.Half;

/**
 * The kernels for one token. Reading the weights takes only microseconds, so a launch saved counts:
 * each subgroup makes a row of a product, and its group goes on to write part of the next {@link
 * Vector}.
 */
final class Decode {
  static final int ROWS = 8;
  static final int GROUP = 32 * ROWS;

  /** The items that share a key, and the keys that they load at a time. */
  private static final int KEY_LANES = 8;

  private static final int KEYS = 8;

  private Decode() {}

  /** Makes the first vector. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void begin(
      WorkItem item, @Specialize int blocks, float[] gains, float[] state, int[] next) {
    int i = Math.min(item.globalId(0), 32 * blocks - 1);
    Vector.write(
        item.subgroup(),
        true,
        item.globalId(0),
        state[i] * gains[i],
        state[i] * state[i],
        blocks,
        next);
  }

  /** Makes queries, keys and values, from row {@code first} of them on. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void project(
      WorkItem item,
      @Local(ROWS) float[] rows,
      @Local(ROWS) float[] parts,
      @Specialize Format format,
      @Specialize int blocks,
      int[] bodies,
      short[] heads,
      int[] x,
      float epsilon,
      Cache cache,
      int first,
      int[] position,
      float[] turns,
      short[] queries,
      short[] keys,
      short[] values) {
    float squares = Vector.squares(item, blocks, x);
    offer(item, rows, Vector.dot(lane(item), format, bodies, heads, row(item), blocks, x));
    float norm = norm(item, parts, squares, epsilon);
    int l = item.localId(0);
    if (l < ROWS) {
      cache.store(
          0,
          position[0],
          first + own(item),
          norm * rows[l],
          norm * rows[(l ^ 1) & 7],
          turns,
          queries,
          keys,
          values);
    }
  }

  /** Adds a product to the state, and applies the gains of the next normalisation. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void add(
      WorkItem item,
      @Local(ROWS) float[] rows,
      @Specialize Format format,
      @Specialize int blocks,
      int[] bodies,
      short[] heads,
      int[] x,
      float[] gains,
      float[] state,
      int[] next) {
    int i = own(item);
    float before = state[i];
    float gain = gains[i];
    offer(item, rows, Vector.dot(lane(item), format, bodies, heads, row(item), blocks, x));
    item.barrier();
    if (item.subgroup().id() == 0) {
      float value = before + rows[lane(item) % ROWS];
      if (lane(item) < ROWS) {
        state[i] = value;
      }
      Vector.write(
          item.subgroup(),
          lane(item) < ROWS,
          i,
          value * gain,
          value * value,
          item.groupCount(0) / 4,
          next);
    }
  }

  /** SwiGLU: one matrix gives the gates, and another what they let through. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void gate(
      WorkItem item,
      @Local(ROWS) float[] rows,
      @Local(ROWS) float[] ups,
      @Local(ROWS) float[] parts,
      @Specialize Format format,
      @Specialize Format upFormat,
      @Specialize int blocks,
      int[] bodies,
      short[] heads,
      int[] upBodies,
      short[] upHeads,
      int[] x,
      float epsilon,
      int[] next) {
    float squares = Vector.squares(item, blocks, x);
    float gate = Vector.dot(lane(item), format, bodies, heads, row(item), blocks, x);
    float up = Vector.dot(lane(item), upFormat, upBodies, upHeads, row(item), blocks, x);
    offer(item, rows, gate);
    offer(item, ups, up);
    float norm = norm(item, parts, squares, epsilon);
    if (item.subgroup().id() == 0) {
      float value = silu(norm * rows[lane(item) % ROWS]) * norm * ups[lane(item) % ROWS];
      Vector.write(
          item.subgroup(), lane(item) < ROWS, own(item), value, 0, item.groupCount(0) / 4, next);
    }
  }

  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void score(
      WorkItem item,
      @Local(ROWS) float[] parts,
      @Specialize Format format,
      @Specialize int blocks,
      int[] bodies,
      short[] heads,
      int[] x,
      float epsilon,
      float[] logits) {
    int row = Math.min(row(item), logits.length - 1);
    float squares = Vector.squares(item, blocks, x);
    float dot = item.subgroup().sum(Vector.dot(lane(item), format, bodies, heads, row, blocks, x));
    float norm = norm(item, parts, squares, epsilon);
    if (lane(item) == 0 && row == row(item)) {
      logits[row] = norm * dot;
    }
  }

  /**
   * A group takes one head. Each eight items go through their share of the cache, and when a higher
   * score turns up, their sums so far shrink to match. At the end all meet in the same way.
   */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void attend(
      WorkItem item,
      @Local({ROWS, 256}) float[][] parts,
      @Specialize int fours,
      int shared,
      Cache cache,
      int[] position,
      short[] queries,
      short[] keys,
      short[] values,
      int[] next) {
    Subgroup lanes = item.subgroup();
    int l = item.localId(0);
    int size = 4 * KEY_LANES * fours;
    int last = cache.place(position[0]);
    Float4[] query = new Float4[fours];
    float[] sums = new float[4 * fours];
    for (int j = 0; j < fours; j++) {
      query[j] =
          Half.load4(queries, item.groupId(0) * size + 4 * (KEY_LANES * j + l % KEY_LANES))
              .mul(FloatMath.rsqrt(size));
    }
    float highest = -Float.MAX_VALUE;
    float total = 0;
    int teams = GROUP / KEY_LANES;
    int column = item.groupId(0) / shared * (size / 4) + l % KEY_LANES;
    for (int first = 0; first <= last; first += KEYS * teams) {
      float[] scores = new float[KEYS];
      float before = highest;
      for (int n = 0; n < KEYS; n++) {
        int place = first + n * teams + l / KEY_LANES;
        int at = Math.min(place, last) * (cache.kvWidth() / 4) + column;
        Float4 products = Float4.splat(0);
        for (int j = 0; j < fours; j++) {
          products = query[j].fma(Half.load4(keys, 4 * (at + KEY_LANES * j)), products);
        }
        float score = Vector.sum(lanes, products.sum(), 1, KEY_LANES);
        scores[n] = place <= last ? score : Float.NEGATIVE_INFINITY;
        highest = scores[n] > highest ? scores[n] : highest;
      }
      float shrink = (float) Math.exp(before - highest);
      total *= shrink;
      for (int d = 0; d < 4 * fours; d++) {
        sums[d] *= shrink;
      }
      for (int n = 0; n < KEYS; n++) {
        int at = Math.min(first + n * teams + l / KEY_LANES, last) * (cache.kvWidth() / 4) + column;
        Float4 weight = Float4.splat((float) Math.exp(scores[n] - highest));
        total += weight.x();
        for (int j = 0; j < fours; j++) {
          weight
              .fma(Half.load4(values, 4 * (at + KEY_LANES * j)), Float4.load(sums, 4 * j))
              .store(sums, 4 * j);
        }
      }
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
    for (int each = 0; each < ROWS; each++) {
      mixed += parts[each][l & 255];
    }
    Vector.write(
        lanes, l < size, item.groupId(0) * size + l, mixed, 0, item.groupCount(0) * fours, next);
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

  private static int lane(WorkItem item) {
    return item.subgroup().lane();
  }

  /** The row that an item helps to make. */
  private static int row(WorkItem item) {
    return ROWS * item.groupId(0) + item.subgroup().id();
  }

  /** The row that it goes on with. */
  private static int own(WorkItem item) {
    return ROWS * item.groupId(0) + lane(item) % ROWS;
  }

  /** Leaves each subgroup's sum for the others to read after a barrier. */
  private static void offer(WorkItem item, float[] sums, float value) {
    float sum = item.subgroup().sum(value);
    if (lane(item) == 0) {
      sums[item.subgroup().id()] = sum;
    }
  }

  /** The factor that normalises a vector, from the shares of its squares. It has a barrier. */
  private static float norm(WorkItem item, float[] parts, float squares, float epsilon) {
    offer(item, parts, squares);
    item.barrier();
    return FloatMath.rsqrt(Float8.load(parts, 0).sum() + epsilon);
  }
}
