package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Launchers of awkward classes, and launchers whose resources are not what they should be. */
class LauncherTest {
  private static final Javac STRICT =
      Javac.withKiln().options("-Xlint:all", "-Xlint:-processing", "-Werror");

  private static final Source PLAIN =
      Source.of(
          "p.Main",
          """
          package p;
          import dev.kiln.*;
          public class Main implements java.util.function.Function<Device, Object> {
            enum Side { LEFT, RIGHT }
            @Kernel @Reduce(Reduce.Op.SUM)
            static int count(@Index int i, Side side) { return side.ordinal(); }
            public Object apply(Device d) { return new MainLauncher(d).count(Range.of(3), Side.RIGHT); }
          }
          """);

  @Test
  void anyLegalNamesCompileWithoutWarningsAndRun() throws Exception {
    Source source =
        Source.of(
            "Main",
            """
            import dev.kiln.Index;
            import dev.kiln.Kernel;
            import dev.kiln.Reduce;
            public class Main implements java.util.function.Function<dev.kiln.Device, java.lang.Object> {
              public java.lang.Object apply(dev.kiln.Device d) {
                var three = dev.kiln.Range.of(3);
                int[] out = new int[3];
                new spanLauncher(d).on(three, 1, 2, 3, 4, 5, 6, new Range(7), new Event[] {Event.A}, out);
                return out[2] + " " + new Kernels_InnerLauncher(d, new Kernels.Inner<String>()).größe$(three, 9);
              }
            }
            @dev.kiln.KernelCode record Range(int n) {}
            @dev.kiln.KernelCode enum Event { A }
            class Object {}
            class String {}
            class Math {}
            class Throwable {}
            class span {
              @Deprecated @Kernel
              static void on(@Index int end, int range, int after, int KERNELS, int spanLauncher,
                  int span, int queue, Range arguments, Event[] receiver, int... thrown) {
                thrown[end] = range + after + KERNELS + spanLauncher + span + queue + arguments.n();
              }
            }
            class Kernels {
              static class Inner<T> {
                @Kernel @Reduce(Reduce.Op.MAX)
                int größe$(@Index int self, int result) { return self + result; }
              }
            }
            """);
    // No annotation silences this warning where a signature names a class of another's file.
    try (Compiled compiled = STRICT.options("-Xlint:-auxiliaryclass").compile(source).orThrow()) {
      assertThat(run(compiled, "Main", TestDevices.openCl())).isEqualTo("28 11");
      assertThat(run(compiled, "Main", Device.jtp())).isEqualTo("28 11");
    }
  }

  static final class Tabulator {
    static long plain() {
      return Device.jtp().range(0, 3).count();
    }

    static long scaled() {
      return Device.jtp().range(0, 5_000_000).mapToLong(Scale::apply).max().orElseThrow();
    }
  }

  static final class Scale {
    static final long MOST = Tabulator.scaled();

    static long apply(int i) {
      return 2L * i;
    }
  }

  @Test
  void anInitialiserMayCallAClassThatHasLaunchedBefore() throws Exception {
    assertThat(Tabulator.plain()).isEqualTo(3);
    assertThat(CompletableFuture.supplyAsync(() -> Scale.MOST).get(1, TimeUnit.MINUTES))
        .isEqualTo(9_999_998);
  }

  @Test
  void aLaunchFromAStaticInitialiserDoesNotDeadlockJtp() throws Exception {
    Source source =
        Source.of(
            "Main",
            """
            import dev.kiln.*;
            public class Main implements java.util.function.Function<Device, Object> {
              static final long TOTAL = new MainLauncher(Device.jtp()).total(Range.of(1 << 22));
              @Kernel @Reduce(Reduce.Op.SUM) static long total(@Index int i) { return 1; }
              public Object apply(Device d) { return TOTAL; }
            }
            """);
    try (Compiled compiled = STRICT.compile(source).orThrow()) {
      assertThat(run(compiled, "Main", Device.jtp())).isEqualTo(1L << 22);
    }
  }

  @Test
  void aDescriptionOfAnotherBuildIsStale() {
    assertThatThrownBy(() -> runEdited(t -> t.matches("[0-9a-f]{16}") ? "0" : t, c -> c))
        .isInstanceOf(KilnException.class)
        .hasMessageContaining("stale");
  }

  @Test
  void aReorderedEnumIsStale() {
    assertThatThrownBy(
            () ->
                runEdited(t -> Map.of("LEFT", "RIGHT", "RIGHT", "LEFT").getOrDefault(t, t), c -> c))
        .hasMessageContainingAll("stale", "[RIGHT, LEFT]");
  }

  @Test
  void aClassThatWasShadedIsNotStale() throws Exception {
    assertThat(runEdited(t -> t.replaceFirst("^p[.]Main", "before.shading.Main"), c -> c))
        .isEqualTo(3);
  }

  @Test
  void aFailedBuildCarriesTheErrorAndTheLog() {
    assertThatThrownBy(() -> runEdited(t -> t, text -> text.replace("kernel void", "kernel oops")))
        .isInstanceOfSatisfying(
            OpenClException.class,
            e -> assertThat(e.errorName()).isEqualTo("CL_BUILD_PROGRAM_FAILURE"))
        .hasMessageContaining("oops");
  }

  private static Object runEdited(UnaryOperator<String> texts, UnaryOperator<String> openCl)
      throws Exception {
    try (Compiled compiled = STRICT.compile(PLAIN).orThrow()) {
      compiled.edit(part -> part instanceof String text ? texts.apply(text) : part, openCl);
      return run(compiled, "p.Main", TestDevices.openCl());
    }
  }

  @SuppressWarnings("unchecked")
  private static Object run(Compiled compiled, String main, Device device) throws Exception {
    return ((Function<Device, Object>) compiled.load(main).getConstructor().newInstance())
        .apply(device);
  }
}
