package dev.kiln.tests.builtins;

import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.tests.cli.Commands;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs each built-in that this JDK has on edge values and random ones, and compares with Java. */
public final class BuiltinCheck {
  private static final int ROWS_PER_KERNEL = 40;
  private static final int FAULTS_PER_ROW = 12;

  /** OpenCL's loosest bound, that of pow, plus Java's own. */
  private static final int FAST_ULPS = 17;

  private final Object launcher;
  private final Class<?> owner;
  private final boolean fast;
  private final List<String> differences = new ArrayList<>();

  private BuiltinCheck(Object launcher, Class<?> owner, boolean fast) {
    this.fast = fast;
    this.launcher = launcher;
    this.owner = owner;
  }

  @Command(name = "BuiltinCheck", description = "Compares each built-in with Java.")
  static final class Arguments implements Callable<Integer> {
    @Parameters(paramLabel = "DEVICE", description = "A selector, such as gpu.")
    String selector = "";

    @Override
    public Integer call() throws ReflectiveOperationException {
      Device device = Device.select(selector);
      List<String> differences = differences(device);
      differences.forEach(System.out::println);
      System.out.println(
          rows().size() + " built-ins, " + differences.size() + " differ on " + device.name());
      return differences.isEmpty() ? 0 : 1;
    }
  }

  /** Exits with 1 on a difference. */
  public static void main(String[] args) {
    System.exit(Commands.execute(new Arguments(), args));
  }

  /** The first difference of each row that has one. */
  public static List<String> differences(Device device) throws ReflectiveOperationException {
    List<Builtin> modal = rows().stream().filter(BuiltinCheck::hasRoutine).toList();
    return Stream.concat(
            differences(device, rows(), false).stream(), differences(device, modal, true).stream())
        .toList();
  }

  /** Like {@link #differences(Device)}, for the exact forms of the rows on floats and doubles. */
  public static List<String> floatingDifferences(Device device)
      throws ReflectiveOperationException {
    return differences(
        device,
        rows().stream()
            .filter(row -> row.parameters().get(0) instanceof Primitive p && p.isFloating())
            .toList(),
        false);
  }

  private static boolean hasRoutine(Builtin row) {
    return Builtins.routine(row, false).isPresent();
  }

  private static List<String> differences(Device device, List<Builtin> rows, boolean fast)
      throws ReflectiveOperationException {
    try (Compiled compiled =
        Javac.withKiln().compile(Source.of("Rows", source(rows, fast))).orThrow()) {
      var check =
          new BuiltinCheck(
              compiled.load("RowsLauncher").getConstructor(Device.class).newInstance(device),
              compiled.load("Rows"),
              fast);
      for (int row = 0; row < rows.size(); row++) {
        check.row(row, rows.get(row));
      }
      return check.differences;
    }
  }

  private static List<Builtin> rows() throws ClassNotFoundException {
    List<Builtin> rows = new ArrayList<>();
    for (Builtin row : Builtins.all()) {
      List<String> parameters =
          row.parameters().stream()
              .map(type -> row.narrowed() ? "double" : type.javaName())
              .toList();
      if (Stream.of(Class.forName(row.owner()).getMethods())
          .anyMatch(
              method ->
                  method.getName().equals(row.name())
                      && Stream.of(method.getParameterTypes())
                          .map(Class::getName)
                          .toList()
                          .equals(parameters))) {
        rows.add(row);
      }
    }
    return rows;
  }

  /** Every value travels as the bits in a long, so that one kernel serves many rows. */
  private static String source(List<Builtin> rows, boolean fast) {
    var text = new StringBuilder("import dev.kiln.*;\npublic class Rows {\n");
    for (int first = 0; first < rows.size(); first += ROWS_PER_KERNEL) {
      text.append(fast ? "@Kernel(math = MathMode.FAST)" : "@Kernel")
          .append(" public static void k")
          .append(first / ROWS_PER_KERNEL)
          .append("(@Index int i, int row, long[] in, long[] out) {\n");
      text.append("long a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];\n");
      for (int n = first; n < Math.min(first + ROWS_PER_KERNEL, rows.size()); n++) {
        Builtin row = rows.get(n);
        String call =
            IntStream.range(0, row.parameters().size())
                .mapToObj(p -> decode(row.parameters().get(p), "abc".substring(p, p + 1)))
                .collect(
                    Collectors.joining(
                        ", ",
                        (row.narrowed() ? "(float) " : "") + row.owner() + "." + row.name() + "(",
                        ")"));
        text.append("if (row == ")
            .append(n)
            .append(") out[i] = ")
            .append(encode(row.result(), call))
            .append(";\n");
      }
      text.append("}\n");
    }
    return text.append("}\n").toString();
  }

  private static String decode(Type type, String bits) {
    return switch ((Primitive) type) {
      case BOOLEAN -> "(" + bits + " & 1) != 0";
      case FLOAT -> "Float.intBitsToFloat((int) " + bits + ")";
      case DOUBLE -> "Double.longBitsToDouble(" + bits + ")";
      default -> "(" + type.javaName() + ") " + bits;
    };
  }

  private static String encode(Type type, String value) {
    return switch ((Primitive) type) {
      case BOOLEAN -> value + " ? 1 : 0";
      case FLOAT -> "Float.floatToIntBits(" + value + ")";
      case DOUBLE -> "Double.doubleToLongBits(" + value + ")";
      default -> value;
    };
  }

  private void row(int number, Builtin row) throws ReflectiveOperationException {
    String kernel = "k" + number / ROWS_PER_KERNEL;
    Method java = owner.getMethod(kernel, int.class, int.class, long[].class, long[].class);
    Method launch =
        launcher.getClass().getMethod(kernel, Range.class, int.class, long[].class, long[].class);
    List<long[]> inputs = new ArrayList<>();
    List<Long> expected = new ArrayList<>();
    int faults = 0;
    for (long[] input : Operands.of(row.parameters(), hasRoutine(row) && !fast)) {
      long[] out = new long[1];
      String thrown = outcome(java, null, 0, number, input, out);
      if (fast && mayBeFlushed(row, input, out[0])) {
        continue;
      }
      if (thrown.isEmpty()) {
        inputs.add(input);
        expected.add(out[0]);
      } else if (Integer.bitCount(++faults) == 1 || faults < FAULTS_PER_ROW) {
        String got = outcome(launch, launcher, Range.of(1), number, input, out);
        if (!got.equals(thrown)) {
          differ(row, input, thrown, got);
          return;
        }
      }
    }
    long[] out = new long[inputs.size()];
    String thrown =
        outcome(
            launch,
            launcher,
            Range.of(out.length),
            number,
            inputs.stream().flatMapToLong(Arrays::stream).toArray(),
            out);
    for (int i = 0; i < out.length; i++) {
      boolean close =
          (fast && !row.isStrict())
              ? isWithinFastBounds(row, inputs.get(i), expected.get(i), out[i])
              : Operands.close(row.result(), expected.get(i), out[i], row.ulps());
      if (!thrown.isEmpty() || !close) {
        differ(
            row,
            inputs.get(i),
            Operands.show(row.result(), expected.get(i)),
            thrown.isEmpty() ? Operands.show(row.result(), out[i]) : thrown);
        return;
      }
    }
  }

  /** The manual's bounds for FAST. */
  private static boolean isWithinFastBounds(Builtin row, long[] input, long java, long device) {
    float x = Math.abs(Float.intBitsToFloat((int) input[0]));
    float y = Math.abs(Float.intBitsToFloat((int) input[1]));
    double more = 0;
    if (row.narrowed() && row.isMath("exp")) {
      more = 2 * x;
    } else if (row.narrowed() && row.isMath("pow")) {
      more = y * (3 + 5 * Math.abs(Math.log(x)));
    } else if (row.narrowed()
        && (row.isMath("log") || row.isMath("log10"))
        && Math.abs(Float.intBitsToFloat((int) java) - Float.intBitsToFloat((int) device))
            <= 0x1p-21) {
      return true;
    }
    return Operands.close(
        row.result(), java, device, (int) (FAST_ULPS + (Double.isFinite(more) ? more : 0)));
  }

  /** A FAST kernel takes the device's floats as they are, and those may have no subnormals. */
  private static boolean mayBeFlushed(Builtin row, long[] input, long result) {
    return Operands.isExtremeFloat(row.result(), result)
        || IntStream.range(0, row.parameters().size())
            .anyMatch(p -> Operands.isExtremeFloat(row.parameters().get(p), input[p]));
  }

  /** The class of what a call throws, or nothing. */
  private static String outcome(Method method, @Nullable Object target, Object... arguments)
      throws IllegalAccessException {
    try {
      method.invoke(target, arguments);
      return "";
    } catch (InvocationTargetException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      return cause instanceof dev.kiln.KilnException
          ? cause.toString()
          : cause.getClass().getName();
    }
  }

  private void differ(Builtin row, long[] input, String java, String device) {
    differences.add(
        (fast ? "FAST " : "")
            + row.owner()
            + "."
            + row.name()
            + IntStream.range(0, row.parameters().size())
                .mapToObj(p -> Operands.show(row.parameters().get(p), input[p]))
                .toList()
            + ": Java gives "
            + java
            + ", the device "
            + device);
  }
}
