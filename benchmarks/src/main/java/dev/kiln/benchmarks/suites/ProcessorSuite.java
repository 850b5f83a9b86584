package dev.kiln.benchmarks.suites;

import dev.kiln.benchmarks.measure.Jvm;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.TemporaryFolder;
import dev.kiln.benchmarks.measure.Timing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** What the processor adds to javac. Each build has a new JVM, as a user's does. */
final class ProcessorSuite {
  private static final int LIMIT_SECONDS = 300;
  private static final int KERNELS_PER_CLASS = 5;

  /** Five kinds of kernel. The number of the class goes into each, so that no two are the same. */
  private static final String SOURCE =
      """
      import dev.kiln.*;

      class Kernels# {
        @Kernel static void scale(@Index int i, float a, float[] x, float[] y) {
          y[i] += a * x[i] + #;
        }

        @Kernel static void product(@Index int col, @Index int row, int n, float[] a, float[] b, float[] c) {
          float sum = #;
          for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
          c[row * n + col] = sum;
        }

        static int clamp(int value, int limit) {
          return Math.min(Math.max(value, 0), limit - 1);
        }

        @Kernel static void blur(@Index int x, @Index int y, int w, int h, float[] in, float[] out) {
          float sum = #;
          for (int j = -2; j <= 2; j++) {
            for (int i = -2; i <= 2; i++) sum += in[clamp(y + j, h) * w + clamp(x + i, w)];
          }
          out[y * w + x] = sum / 25;
        }

        @Kernel static void sparse(@Index int row, int[] start, int[] column, float[] x, float[] y) {
          float sum = #;
          for (int k = start[row]; k < start[row + 1]; k++) sum += x[column[k]];
          y[row] = sum;
        }

        @Kernel @Reduce(Reduce.Op.SUM) static float dot(@Index int i, float[] x, float[] y) {
          return x[i] * y[i] + #;
        }
      }
      """;

  private ProcessorSuite() {}

  static void run(Bench bench) {
    int few = bench.pick(100, 5);
    int many = bench.pick(1000, 50);
    Row ofFew = builds(few, bench.pick(3, 1));
    bench.report(ofFew.atMostOver(1));
    Row ofMany = builds(many, 1);
    bench.report(ofMany);
    Timing eachOfMany = ofMany.kiln().minus(ofMany.time()).times(1.0 / many);
    Timing eachOfFew = ofFew.kiln().minus(ofFew.time()).times(1.0 / few);
    bench.report(
        new Row("added per kernel of " + many, "", eachOfMany, "of " + few, eachOfFew).atMost(1));
  }

  private static Row builds(int kernels, int rounds) {
    List<Double> with = new ArrayList<>();
    List<Double> without = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      with.add(build(kernels, true));
      without.add(build(kernels, false));
    }
    return new Row(
        kernels + " kernels", "", Timing.of(with), "javac -proc:none", Timing.of(without));
  }

  private static double build(int kernels, boolean process) {
    try (TemporaryFolder folder = TemporaryFolder.create()) {
      Path classes = Files.createDirectory(folder.path().resolve("classes"));
      String classPath = System.getProperty("java.class.path");
      List<String> args = new ArrayList<>(List.of("-d", classes.toString(), "-cp", classPath));
      args.addAll(process ? List.of("-processorpath", classPath) : List.of("-proc:none"));
      int count = kernels / KERNELS_PER_CLASS;
      for (int i = 0; i < count; i++) {
        Path file = folder.path().resolve("Kernels" + i + ".java");
        args.add(Files.writeString(file, SOURCE.replace("#", "" + i)).toString());
      }
      List<String> lines = new ArrayList<>();
      new Jvm().run(ProcessorSuite.class, args, LIMIT_SECONDS, lines::add);
      for (int i = 0; i < count; i++) {
        if (Files.exists(classes.resolve("META-INF/kiln/Kernels" + i + ".cl")) != process) {
          throw new IllegalStateException(
              "Kernels" + i + (process ? " has no" : " has") + " OpenCL C");
        }
      }
      return Double.parseDouble(lines.get(lines.size() - 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs javac with these arguments and prints the seconds that it took. */
  public static void main(String[] args) {
    long start = System.nanoTime();
    JavaCompiler javac =
        Objects.requireNonNull(ToolProvider.getSystemJavaCompiler(), "This suite needs a JDK");
    int status = javac.run(null, null, null, args);
    System.out.println((System.nanoTime() - start) * 1e-9);
    System.exit(status);
  }
}
