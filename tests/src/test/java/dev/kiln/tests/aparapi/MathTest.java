package dev.kiln.tests.aparapi;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.aparapi.Kernel;
import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One kernel calls every function that Aparapi's class declares, found by reflection. */
class MathTest {
  private static final double INF = Double.POSITIVE_INFINITY;
  private static final double[] OPERANDS = {
    0, -0.0, 0.1, -0.7, 1, 1.5, -2.5, 3, 4.5, 10, 0x1p-149, 3e9, 3e38, 1e308, -INF, Double.NaN
  };
  private static final int ITEMS = OPERANDS.length * OPERANDS.length;
  private static final Set<String> EXACT =
      Set.of(
          "IEEEremainder abs ceil clz floor fma mad mad24 max min nextAfter popcount rint round rsqrt sqrt"
              .split(" "));

  /** The loosest bound among the functions of Math, which is that of the hyperbolic ones. */
  private static final int ULPS = 3;

  private static final List<Method> FUNCTIONS =
      Arrays.stream(Kernel.class.getDeclaredMethods())
          .filter(method -> Modifier.isProtected(method.getModifiers()))
          .filter(method -> Arrays.toString(method.getAnnotations()).contains("OpenCLMapping"))
          .filter(method -> !method.getName().startsWith("atomic"))
          .sorted(Comparator.comparing(Method::toString))
          .toList();

  @Test
  void everyFunctionGivesItsJavaResult() throws Exception {
    assertThat(FUNCTIONS).hasSizeGreaterThan(90);
    Javac javac = Javac.withKiln().options("-Xlint:all,-path,-processing", "-Werror");
    try (Compiled compiled = javac.compile(Source.of("All", source()))) {
      double[] expected = new double[FUNCTIONS.size() * ITEMS];
      Class<?> type = compiled.load("All");
      var constructor = type.getConstructor(double[].class, double[].class);
      Runs.inJava(
          (Kernel) constructor.newInstance(OPERANDS, expected), Range.of(ITEMS).withGroup(1), 1);
      for (Device device : Runs.DEVICES) {
        double[] actual = new double[expected.length];
        Object launcher =
            compiled
                .load("AllLauncher")
                .getConstructor(Device.class, type)
                .newInstance(device, constructor.newInstance(OPERANDS, actual));
        launcher.getClass().getMethod("run", Range.class).invoke(launcher, Range.of(ITEMS));
        assertThat(differences(expected, actual)).as(device.name()).isEmpty();
      }
    }
  }

  private static List<String> differences(double[] expected, double[] actual) {
    var found = new ArrayList<String>();
    for (int i = 0; i < expected.length; i++) {
      Method function = FUNCTIONS.get(i / ITEMS);
      double ulp =
          function.getReturnType() == float.class
              ? Math.ulp((float) expected[i])
              : Math.ulp(expected[i]);
      boolean close =
          !EXACT.contains(function.getName())
              && Double.isFinite(expected[i])
              && Math.abs(actual[i] - expected[i]) <= ULPS * ulp;
      if (!close && Double.compare(actual[i], expected[i]) != 0) {
        found.add("%s, item %d: %s, not %s".formatted(function, i % ITEMS, actual[i], expected[i]));
      }
    }
    return found;
  }

  private static String source() {
    return """
        public class All extends com.aparapi.Kernel {
          @dev.kiln.Buffer double[] in, out;

          public All(double[] in, double[] out) { this.in = in; this.out = out; }

          @dev.kiln.Kernel @Override @SuppressWarnings("cast")
          public void run() {
            int i = getGlobalId();
            double a0 = in[i / in.length], a1 = in[i %% in.length], a2 = in[i %% 7];
            %s
          }
        }
        """
        .formatted(
            IntStream.range(0, FUNCTIONS.size()).mapToObj(MathTest::call).collect(joining()));
  }

  private static String call(int number) {
    Method function = FUNCTIONS.get(number);
    String arguments =
        IntStream.range(0, function.getParameterCount())
            .mapToObj(p -> "(" + function.getParameterTypes()[p] + ") a" + p)
            .collect(joining(", "));
    return "out[%d + i] = %s(%s);\n".formatted(number * ITEMS, function.getName(), arguments);
  }
}
