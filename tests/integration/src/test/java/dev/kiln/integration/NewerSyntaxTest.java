package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** The processor is built for Java 17, and meets the syntax of later versions. */
class NewerSyntaxTest {
  private static final String CLASS_PATH = Installed.path(".", Installed.runtimePath());

  @TempDir Path folder;

  @OnEveryJdk
  void variablesMayBeUnnamed(Jdk jdk) throws Exception {
    String source =
        """
        import dev.kiln.*;
        import java.util.function.IntBinaryOperator;
        class Sample {
          @Kernel static void count(@Index int i, int[] out) {
            int[] _ = {out[i]++};
            int _ = out[i]++;
            for (var _ : new int[3][2]) out[i] += 10;
            IntBinaryOperator hundred = (_, _) -> 100;
            out[i] += hundred.applyAsInt(out[i], i);
          }
          public static void main(String[] arguments) {
            int[] out = new int[1];
            new SampleLauncher(Device.select("opencl")).count(Range.of(1), out);
            System.out.println("counted " + out[0]);
          }
        }""";
    compile(jdk, source).succeeded();
    assertThat(jdk.java(folder, "-cp", CLASS_PATH, "Sample").succeeded()).contains("counted 132");
  }

  @OnEveryJdk
  void patternsMatchAsInJava(Jdk jdk) throws Exception {
    String source =
        """
        import dev.kiln.*;
        class Sample {
          sealed interface Shape {}
          record Dot(int size) implements Shape {}
          record Pair<A>(A first, Shape second) implements Shape {}
          record Share(int parts) { public int parts() { return 100 / parts; } }
          enum Flag implements Shape { UP, DOWN }
          static class Base { int n; Base(int n) { this.n = n; } }
          static final class Checked extends Base { int twice = n * 2; Checked(int n) { int m = n + 1; super(m); } }

          static Shape shape(int n) {
            return switch (n % 7) {
              case 0 -> null;
              case 1, 2 -> new Dot(n);
              case 3 -> Flag.values()[n / 7 % 2];
              case 4 -> new Pair<>(n, new Dot(n / 7));
              default -> new Pair<>(n % 2 == 0 ? "even" : null, n % 3 == 0 ? null : Flag.UP);
            };
          }
          @Kernel static void match(@Index int i, int[] out) {
            out[i] = switch (shape(i)) {
              case null -> -1;
              case Dot(int size) when size % 3 == 0 -> size;
              case Dot _ -> -2;
              case Flag.UP -> -3;
              case Pair<?>(Integer n, Dot(var size)) -> n * size;
              case Pair<?>(String text, _) -> text.length();
              case Pair<?>(var _, Shape second) -> second == null ? -4 : -5;
              case Flag flag -> flag.ordinal() + new Checked(i).twice;
            };
            switch ((Object) shape(i + 1)) {
              case Dot dot: out[i] += dot.size();
              case null, default: out[i] *= 3;
            }
            if (shape(i + 2) instanceof Pair<?>(Integer n, Dot dot) && n > 20) out[i] += dot.size();
            try { if (new Share(i % 5) instanceof Share(int parts)) out[i] += parts; } catch (MatchException e) { out[i]--; }
            out[i] += switch (Short.valueOf((short) i)) { case 1, 'a' -> 1000; case Short other -> other; };
            out[i] += Library.rank(new Library.Item(i, i % 2 == 0 ? "even" : i));
          }
          public static void main(String[] arguments) {
            int[] out = new int[100], expected = new int[100];
            new SampleLauncher(Device.select("opencl")).match(Range.of(100), out);
            for (int i = 0; i < 100; i++) match(i, expected);
            System.out.println(java.util.Arrays.equals(out, expected) ? "as in Java" : java.util.Arrays.toString(out));
          }
        }
        class Library {
          record Item(int size, Object tag) {}
          static int rank(Item item) {
            return switch (item) {
              case Item(int size, String text) when size > 9 -> text.length();
              case Item(int size, Object _) -> -size;
            };
          }
        }""";
    compile(jdk, source).succeeded();
    assertThat(jdk.java(folder, "-cp", CLASS_PATH, "Sample").succeeded()).contains("as in Java");
  }

  @OnEveryJdk
  void aChainGetsWhatNewerLambdasCapture(Jdk jdk) throws Exception {
    String source =
        """
        import dev.kiln.*;
        static final boolean NEVER = false;
        final Device device = Device.select("check");
        int bias = 100;
        void main(String[] arguments) {
          int one = arguments.length + 1;
          long ten = 10 * one;
          class Local {
            final long sum = device.range(0, 2).mapToLong(_ -> ten + one).sum();
          }
          int plain = device.range(0, 3).map(i -> { if (NEVER) return bias; return i; }).sum();
          System.out.println("got " + new Local().sum + " " + plain);
        }""";
    compile(jdk, source).succeeded();
    assertThat(jdk.java(folder, "-cp", CLASS_PATH, "Sample").succeeded()).contains("got 22 3");
  }

  @OnEveryJdk
  void aCompactSourceFileCannotHoldAKernel(Jdk jdk) throws Exception {
    String source =
        """
        import dev.kiln.*;
        @Kernel static void outer(@Index int i) {}
        static class Nested { @Kernel static void inner(@Index int i) {} }
        void main() {}""";
    assertThat(compile(jdk, source).failed())
        .contains("Sample.java:2: error: [KILN001]", "Sample.java:3: error: [KILN001]")
        .contains("in a compact source file", "2 errors");
  }

  private Run compile(Jdk jdk, String source) throws Exception {
    assumeTrue(
        Files.readAllLines(jdk.home().resolve("release")).stream()
            .filter(line -> line.startsWith("JAVA_VERSION="))
            .anyMatch(line -> Integer.parseInt(line.split("\\D+", -1)[1]) >= 25),
        "needs JDK 25");
    Folders.write(folder.resolve("Sample.java"), source);
    String processor = "--processor-path=" + Installed.processorPath();
    return jdk.javac(folder, "-d", ".", "-cp", CLASS_PATH, processor, "Sample.java");
  }
}
