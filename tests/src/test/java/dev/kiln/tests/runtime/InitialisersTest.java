package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Each run has a class loader of its own, so that its classes start uninitialised. */
class InitialisersTest {
  private static final String PROGRAM =
      """
      import dev.kiln.*;
      import java.util.*;
      public class Main {
        static final List<Object> LOG = new ArrayList<>();
        static final int[] TABLE = new int[4];
        static int scale = 1, built;
        static class Squares {
          static { LOG.add("Squares"); for (int k = 0; k < 4; k++) TABLE[k] = k * k; }
          static int of(int k) { return TABLE[k]; }
        }
        static class Parent { static { LOG.add("Parent"); scale += 2; } }
        static class Child extends Parent { static double half(int x) { return x * 0.5; } }
        static class Tenfold { static { LOG.add("Tenfold"); scale *= 10; } static int of(int x) { return x + 1; } }
        static class Broken { static final int[] DATA = new int[-1]; static int of(int x) { return x; } }
        enum Colour { RED, BLUE; static { LOG.add("Colour"); } }
        enum Size { S, L; static { LOG.add("Size"); } }
        record Doubled(int x) { Doubled { x *= 2; } }
        record Counted(Doubled inner) { Counted { built++; } }
        static class Rate { int percent; }
        static final Rate RATE = new Rate();
        static class Raise { static { RATE.percent++; } static int of(int x) { return x; } }
        static class Stop extends RuntimeException { static { LOG.add("Stop"); scale++; } }
        interface Step { boolean SEEN = LOG.add("Step"); int of(int x); default int twice(int x) { return of(of(x)); } }
        static String name = "a";
        static class Rename { static { name = "abc"; } static int of(int x) { return x; } }
        enum Weight { ONE; int grams; }
        static class Weigh { static { Weight.ONE.grams++; } static int of(int x) { return x; } }
        static class K {
          @Kernel static void hidden(@Index int i, int[] out) { Step step = x -> x + 1; try { throw new Stop(); } catch (Stop e) { out[i] = step.of(scale); } }
          @Kernel static void renamed(@Index int i, int[] out) { out[i] = name.length() + Rename.of(i); }
          @Kernel static void weighed(@Index int i, int[] out) { out[i] = Weight.ONE.grams + Weigh.of(i); }
          @Kernel static void passed(@Index int i, int[] in, int[] out) { out[i] = in[3] + Squares.of(i); }
          @Kernel static void held(@Index int i, Rate rate, int[] out) { out[i] = rate.percent + Raise.of(i); }
          @Kernel static void later(@Index int i, int from, int[] out) { out[i] = (i >= from ? Tenfold.of(i) : i) * scale; }
          static { LOG.add("K"); }
          @Kernel static void ordered(@Index int i, int[] out) { out[i] = Squares.of(i) + (int) Child.half(8) * Colour.BLUE.ordinal() * scale; }
          @Kernel static void optional(@Index int i, boolean on, int[] out) { out[i] = (on ? Tenfold.of(i) + Size.L.ordinal() : i) * scale; }
          @Kernel static void broken(@Index int i, int[] out) { if (out[i] < 0) out[i] = Broken.of(i) + Broken.DATA[0]; }
          @Kernel static void rare(@Index int i, int[] out) { out[i] = (out[i] < 0 ? Tenfold.of(i) : i) * scale; }
          @Kernel static void early(@Index int i, int[] out) { out[i] = TABLE[3] + Squares.of(i); }
          @Kernel static void doubles(@Index int i, Doubled[] out) { out[i] = new Doubled(i + 1); }
          @Kernel static void copies(@Index int i, Counted[] in, Counted[] out) { out[i] = in[i]; }
        }

        public static String run(Device device) {
          var launcher = device == null ? null : new Main_KLauncher(device);
          Range all = Range.of(4);
          int[] out = new int[4];
          step(device, out, i -> K.ordered(i, out), () -> launcher.ordered(all, out));
          step(device, out, i -> K.optional(i, false, out), () -> launcher.optional(all, false, out));
          step(device, out, i -> K.optional(i, true, out), () -> launcher.optional(all, true, out));
          step(device, out, i -> K.broken(i, out), () -> launcher.broken(all, out));
          out[2] = -1;
          step(device, out, i -> K.broken(i, out), () -> launcher.broken(all, out));
          step(device, out, i -> K.hidden(i, out), () -> launcher.hidden(all, out));
          Doubled[] made = new Doubled[4];
          step(device, made, i -> K.doubles(i, made), () -> launcher.doubles(all, made));
          Counted[] in = {null, new Counted(made[1]), null, null}, copies = new Counted[4];
          step(device, copies, i -> K.copies(i, in, copies), () -> launcher.copies(all, in, copies));
          return LOG + " " + built;
        }

        public static void rare(Device device) { new Main_KLauncher(device).rare(Range.of(4), new int[4]); }

        public static void early(Device device) { new Main_KLauncher(device).early(Range.of(4), new int[4]); }

        public static void passed(Device device) { new Main_KLauncher(device).passed(Range.of(4), TABLE, new int[4]); }

        public static void held(Device device) { new Main_KLauncher(device).held(Range.of(4), RATE, new int[4]); }

        public static void later(Device device) { new Main_KLauncher(device).later(Range.of(4), 2, new int[4]); }

        public static void renamed(Device device) { new Main_KLauncher(device).renamed(Range.of(4), new int[4]); }

        public static void weighed(Device device) { new Main_KLauncher(device).weighed(Range.of(4), new int[4]); }

        static void step(Device device, Object result, java.util.function.IntConsumer item, Runnable launch) {
          try {
            if (device == null) java.util.stream.IntStream.range(0, 4).forEach(item); else launch.run();
            LOG.add(Arrays.deepToString(new Object[] {result}));
          } catch (LinkageError e) {
            LOG.add("no class");
          }
        }
      }
      """;

  @Test
  void initialisersAndConstructorsRunWhenJavaRunsThem() throws Exception {
    try (Compiled compiled = Javac.withKiln().compile(Source.of("Main", PROGRAM)).orThrow()) {
      Object inJava = run(compiled, null);
      assertThat(inJava)
          .asString()
          .startsWith("[K, Squares, Parent, Colour, ")
          .contains("no class");
      assertThat(run(compiled, TestDevices.openCl())).isEqualTo(inJava);
      assertThat(run(compiled, Device.select("jtp"))).isEqualTo(inJava);
      assertThatThrownBy(() -> run(compiled, "rare", Device.jtp()))
          .cause()
          .hasMessageContainingAll("scale, which the static initialiser of Main$Tenfold");
      assertThatThrownBy(() -> run(compiled, "early", Device.jtp()))
          .cause()
          .hasMessageContainingAll("TABLE, which the static initialiser of Main$Squares");
      for (String method : List.of("passed", "held", "later", "renamed", "weighed")) {
        assertThatThrownBy(() -> run(compiled, method, Device.jtp()), method)
            .cause()
            .hasMessageContaining("has just changed");
      }
    }
  }

  private Object run(Compiled compiled, @Nullable Device device) throws Exception {
    return run(compiled, "run", device);
  }

  private Object run(Compiled compiled, String method, @Nullable Device device) throws Exception {
    URL[] path = {compiled.folder().toUri().toURL()};
    try (var loader = new URLClassLoader(path, getClass().getClassLoader())) {
      return loader.loadClass("Main").getMethod(method, Device.class).invoke(null, device);
    }
  }
}
