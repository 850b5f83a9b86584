package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

abstract class Shape {
  @Buffer protected int[] inherited = IntStream.range(0, 1009).toArray();
  @Buffer private final int[] hidden = {3, 5, 7};
  private int secret = 11;
  int shadowed = 1;

  @KernelCode int weight(int i) { return hidden[i % 3] * secret + own(); }

  @KernelCode int total(int i) { return weight(i) + corners() + shadowed; }

  @KernelCode private int own() { return 1000; }

  abstract int corners();
}

@KernelCode
interface Scaled {
  int factor();

  default int scaled(int v) { return v * factor(); }
}

/** Kernels that read the fields and call the methods of their receiver. */
class Instances extends Shape implements Scaled {
  record Gain(float slope, short bias) {}

  enum Mode { PLAIN, DOUBLED }

  @Buffer private int[] out = new int[1009];
  @Buffer int[] sameAsOut = out;
  @Buffer final float[] real = new float[1009];
  @Buffer(Buffer.Kind.CONSTANT) float[] weights = {0.25f, 0.5f, 0.25f};
  @Buffer(Buffer.Kind.DEVICE_ONLY) int[] deviceOnly = new int[1009];
  @Buffer int[][] rows = IntStream.range(0, 1009).mapToObj(k -> new int[k % 4]).toArray(int[][]::new);
  @Buffer int[] neverUsed;
  String notForTheDevice = "host";
  int shadowed = 20;
  private final int constant = 6;
  private boolean z = true;
  private byte b = -3;
  private char c = 60000;
  private short s = -300;
  private long l = 1L << 40;
  protected double d = 0.1;
  Gain gain = new Gain(1.5f, (short) -2);
  Mode mode = Mode.DOUBLED;

  @Override int weight(int i) { return super.weight(i) * 2; }

  @Override int corners() { return 4; }

  @Override public int factor() { return constant; }

  private int own() { return -1; }

  private int[] target() { return out; }

  private static int apply(IntUnaryOperator f, int v) { return f.applyAsInt(v); }

  private static float at(float[] values, int k) { return values[k]; }

  @Kernel void fields(@Index int i, int b) {
    real[i] = (float) ((z ? b + this.b + c + s : 0) + l * d) * gain.slope() + gain.bias();
    this.out[i] = mode == Mode.DOUBLED ? 2 * i : i;
  }

  @Kernel void inherits(@Index int i) {
    inherited[i] += total(i) + own() + scaled(i);
    out[i] = shadowed * 100 + super.shadowed + ((Shape) this).shadowed * 10 + Instances.this.shadowed;
  }

  @Kernel void aliases(@Index int i) {
    target()[i] = i;
    sameAsOut[i] += 5;
    inherited[i] = out[i];
  }

  @Kernel void kinds(@Index int i, float[] unit) {
    float[] mine = {1, 2, 3};
    deviceOnly[i] = i * 3;
    real[i] = at(weights, i % weights.length) * at(unit, i) + at(i % 2 == 0 ? weights : mine, 1) + deviceOnly[i];
    for (int k = 0; k < rows[i].length; k++) rows[i][k] = i + k;
  }

  @Kernel void functions(@Index int i) { out[i] = apply(this::weight, i) + apply(v -> v + shadowed + inherited[i], 1) + apply(super::weight, i); }

  @Kernel @Reduce(Reduce.Op.SUM) long reduces(@Index int i) { return inherited[i] * l; }

  @Case(faults = true)
  @Kernel void pastAField(@Index int i) { out[i] = inherited[i + b]; }
}
