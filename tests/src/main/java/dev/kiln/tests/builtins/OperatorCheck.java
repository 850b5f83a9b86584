package dev.kiln.tests.builtins;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.tests.cli.Commands;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * Compares the operators of floats and doubles with Java's, on operands that are hard to round.
 * With {@code kiln.emulate} it tests Kiln's own arithmetic.
 */
@Command(name = "OperatorCheck", description = "Compares floating operators with Java.")
public final class OperatorCheck implements Callable<Integer> {
  private static final int BATCH = 1 << 20;

  /** Each is done on floats and on doubles. */
  enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    SQRT,
    FMA,
    PRODUCT_MINUS,
    MINUS_PRODUCT,
    LOOP,
    COMPARE,
    TO_INT,
    TO_LONG,
    FROM_LONG,
    TO_OTHER
  }

  @Parameters(index = "0", paramLabel = "DEVICE", description = "A selector, such as gpu.")
  String selector = "";

  @Parameters(index = "1", paramLabel = "COUNT", description = "Random operands for each operator.")
  long count;

  /** Exits with 1 on a difference. */
  public static void main(String[] args) {
    System.exit(Commands.execute(new OperatorCheck(), args));
  }

  @Kernel
  static void apply(@Index int i, Operation operation, boolean wide, long[] in, long[] out) {
    out[i] = result(operation, wide, in[3 * i], in[3 * i + 1], in[3 * i + 2]);
  }

  static long result(Operation operation, boolean wide, long a, long b, long c) {
    return wide ? ofDoubles(operation, a, b, c) : ofFloats(operation, a, b, c);
  }

  static long ofFloats(Operation operation, long x, long y, long z) {
    float a = Float.intBitsToFloat((int) x);
    float b = Float.intBitsToFloat((int) y);
    float c = Float.intBitsToFloat((int) z);
    return switch (operation) {
      case ADD -> Float.floatToIntBits(a + b);
      case SUBTRACT -> Float.floatToIntBits(-a - b);
      case MULTIPLY -> Float.floatToIntBits(a * b);
      case DIVIDE -> Float.floatToIntBits(a / b);
      case REMAINDER -> Float.floatToIntBits(a % b);
      case SQRT -> Float.floatToIntBits((float) Math.sqrt(a));
      case FMA -> Float.floatToIntBits(Math.fma(a, b, c));
      case PRODUCT_MINUS -> Float.floatToIntBits(a * b - c);
      case MINUS_PRODUCT -> Float.floatToIntBits(-c - a * b);
      case LOOP -> Float.floatToIntBits(loop(a, b, c));
      case COMPARE -> (a < b ? 1 : 0) | (a >= b ? 2 : 0) | (a != b ? 4 : 0) | (a > 0 ? 8 : 0);
      case TO_INT -> (int) a;
      case TO_LONG -> (long) a;
      case FROM_LONG -> Float.floatToIntBits((float) ((x << 32 ^ z) >> (int) y));
      case TO_OTHER -> Double.doubleToLongBits(a);
    };
  }

  /** Loops that only compute are adapted in a way of their own. */
  static float loop(float a, float b, float c) {
    for (int i = 0; i < 2; i++) {
      c = Math.fma(a, c - a * b, -c);
    }
    for (int i = 0; i < 2; i++) {
      c /= b;
    }
    return c;
  }

  static long ofDoubles(Operation operation, long x, long y, long z) {
    double a = Double.longBitsToDouble(x);
    double b = Double.longBitsToDouble(y);
    double c = Double.longBitsToDouble(z);
    return switch (operation) {
      case ADD -> Double.doubleToLongBits(a + b);
      case SUBTRACT -> Double.doubleToLongBits(-a - b);
      case MULTIPLY -> Double.doubleToLongBits(a * b);
      case DIVIDE -> Double.doubleToLongBits(a / b);
      case REMAINDER -> Double.doubleToLongBits(a % b);
      case SQRT -> Double.doubleToLongBits(Math.sqrt(a));
      case FMA -> Double.doubleToLongBits(Math.fma(a, b, c));
      case PRODUCT_MINUS -> Double.doubleToLongBits(a * b - c);
      case MINUS_PRODUCT, LOOP -> Double.doubleToLongBits(-c - a * b);
      case COMPARE -> (a < b ? 1 : 0) | (a >= b ? 2 : 0) | (a != b ? 4 : 0) | (a > 0 ? 8 : 0);
      case TO_INT -> (int) a;
      case TO_LONG -> (long) a;
      case FROM_LONG -> Double.doubleToLongBits((double) (x >> (int) y));
      case TO_OTHER -> Float.floatToIntBits((float) a);
    };
  }

  @Override
  public Integer call() {
    Device device = Device.select(selector);
    List<String> differences = differences(device, count);
    differences.forEach(System.out::println);
    System.out.println(
        count
            + " operands for each operator, "
            + differences.size()
            + " differ on "
            + device.name());
    return differences.isEmpty() ? 0 : 1;
  }

  /** The first difference of each operation that has one, in the first batch with any. */
  public static List<String> differences(Device device, long count) {
    List<String> found = new ArrayList<>();
    for (boolean wide : new boolean[] {false, true}) {
      var operands = new HardOperands(wide);
      compare(device, wide, operands.edges(), found);
      for (long done = 0; done < count && found.isEmpty(); done += BATCH) {
        compare(device, wide, operands.random(done, (int) Math.min(BATCH, count - done)), found);
      }
    }
    return found;
  }

  private static void compare(Device device, boolean wide, long[] in, List<String> found) {
    var launcher = new OperatorCheckLauncher(device);
    long[] out = new long[in.length / 3];
    for (Operation operation : Operation.values()) {
      launcher.apply(Range.of(out.length), operation, wide, in, out);
      int i =
          IntStream.range(0, out.length)
              .parallel()
              .filter(
                  k -> out[k] != result(operation, wide, in[3 * k], in[3 * k + 1], in[3 * k + 2]))
              .findFirst()
              .orElse(-1);
      if (i >= 0) {
        found.add(
            "%s of the %s %x %x %x: Java gives %x, the device %x"
                .formatted(
                    operation,
                    wide ? "doubles" : "floats",
                    in[3 * i],
                    in[3 * i + 1],
                    in[3 * i + 2],
                    result(operation, wide, in[3 * i], in[3 * i + 1], in[3 * i + 2]),
                    out[i]));
      }
    }
  }
}
