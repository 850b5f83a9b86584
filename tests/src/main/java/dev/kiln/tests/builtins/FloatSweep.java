package dev.kiln.tests.builtins;

import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.tests.cli.Commands;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Compares each {@code (float)} form that may round with {@code StrictMath} on every float. Both
 * run on the device, so it relies on {@link BuiltinCheck} for the second.
 */
@Command(name = "FloatSweep", description = "Tries the float functions on every float.")
public final class FloatSweep implements Callable<Integer> {
  private static final int ITEMS = 1 << 22;

  /** It counts the results that are too far off. A second argument is made up from the first. */
  private static final String KERNEL =
      """
      @Kernel @Reduce(Reduce.Op.SUM) public static int $NAME(@Index int i, int first, int step) {
        int bits = first + i * step;
        float x = Float.intBitsToFloat(bits);
        float y = Float.intBitsToFloat((bits * 0x9E3779B1 & 0x87FFFFFF) + 0x3C000000);
        float narrow = (float) Math.$NAME($ARGUMENTS);
        float wide = (float) StrictMath.$NAME($ARGUMENTS);
        long apart = (long) Float.floatToIntBits(narrow) - Float.floatToIntBits(wide);
        return Math.abs(apart) > $ULPS ? 1 : 0;
      }
      """;

  @Parameters(paramLabel = "DEVICE", description = "A selector, such as gpu.")
  String selector = "";

  @Option(names = "--step", description = "Tries only one float in so many.")
  int step = 1;

  private FloatSweep() {}

  /** Exits with 1 on a difference. */
  public static void main(String[] args) {
    System.exit(Commands.execute(new FloatSweep(), args));
  }

  @Override
  public Integer call() throws ReflectiveOperationException {
    Device device = Device.select(selector);
    List<Builtin> rows =
        Builtins.all().stream().filter(row -> row.narrowed() && row.ulps() > 0).toList();
    String source =
        rows.stream()
            .map(
                row ->
                    KERNEL
                        .replace("$NAME", row.name())
                        .replace("$ARGUMENTS", row.parameters().size() == 1 ? "x" : "x, y")
                        .replace("$ULPS", String.valueOf(row.ulps())))
            .collect(Collectors.joining("", "import dev.kiln.*;\npublic class Sweep {\n", "}\n"));
    boolean passed = true;
    try (Compiled compiled = Javac.withKiln().compile(Source.of("Sweep", source)).orThrow()) {
      Class<?> type = compiled.load("SweepLauncher");
      Object launcher = type.getConstructor(Device.class).newInstance(device);
      for (Builtin row : rows) {
        Method launch = type.getMethod(row.name(), Range.class, int.class, int.class);
        long wrong = 0;
        for (long first = 0; first < 1L << 32; first += (long) ITEMS * step) {
          wrong += (int) launch.invoke(launcher, Range.of(ITEMS), (int) first, step);
        }
        System.out.println(row.name() + ": " + wrong + " results too far off on " + device.name());
        passed &= wrong == 0;
      }
    }
    return passed ? 0 : 1;
  }
}
