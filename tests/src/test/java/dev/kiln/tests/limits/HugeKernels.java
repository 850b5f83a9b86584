package dev.kiln.tests.limits;

import static java.util.stream.Collectors.joining;

import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Compiles kernels that are huge or deep in one way each. The property {@code shapes} holds pairs
 * such as {@code loops=100}, and each gives a line with its outcome.
 */
public final class HugeKernels {
  private HugeKernels() {}

  public static void main(String[] arguments) {
    for (String argument : System.getProperty("shapes").split(" ", -1)) {
      String[] parts = argument.split("=", -1);
      long start = cpuMillis();
      String outcome = outcome(source(parts[0], Integer.parseInt(parts[1])));
      System.out.println(argument + " " + outcome + " (" + (cpuMillis() - start) + " ms of CPU)");
    }
  }

  private static long cpuMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
  }

  private static String outcome(Source source) {
    try (Compiled compiled = Javac.withKiln().compile(source)) {
      if (compiled.succeeded()) {
        return "compiles";
      }
      String message =
          compiled.errors().isEmpty()
              ? compiled.log().lines().limit(12).collect(joining(" "))
              : compiled.errors().get(0).getMessage(Locale.ROOT);
      return message.lines().findFirst().orElse("");
    }
  }

  private static Source source(String shape, int n) {
    return Source.of(
        "K",
        """
        import dev.kiln.*;
        class K {
          @Kernel(group = 64, subgroup = 32)
          static void k(@Index int i, WorkItem item, int n, int m, int[] a, int[] b) {
            int x = i;
            %s
            b[i] = x;
          }
          %s
        }
        """
            .formatted(body(shape, n), members(shape, n)));
  }

  /** In the templates, # is a number that counts up, and ^ is the one after it. */
  private static String body(String shape, int n) {
    return switch (shape) {
      case "sum" -> "x = x" + each(n, " + a[i + #]") + ";";
      case "indexes" -> "x = " + each(n, "a[") + "i" + each(n, "]") + ";";
      case "choices" -> "x = " + each(n, "n == # ? a[i + #] : ") + "0;";
      case "conditions" -> "if (n > 0" + each(n, " && a[i + #] > m") + ") x++;";
      case "ifs" -> each(n, "if (x < n + #) { x += a[x]; ") + each(n, "}");
      case "elses" -> each(n, "if (n == #) x += #; else ") + "x = 0; x = a[x];";
      case "loops" -> each(n, "for (int j# = 0; j# < n; j#++) { x += a[j#]; ") + each(n, "}");
      case "triangle" ->
          "int j0 = i;"
              + each(n, "for (int j^ = j#; j^ < n + j#; j^++) { x += a[j^ * m + j#]; ")
              + each(n, "}");
      case "unrolled" ->
          each(n, "for (@Unroll int j# = 0; j# < 8; j#++) { x += a[j#]; ") + each(n, "}");
      case "private" ->
          "int[] p = new int[4];"
              + each(n, "for (int j# = 0; j# < 4; j#++) { p[j#] += x; ")
              + each(n, "}")
              + "x = p[0];";
      case "squares" -> "int y = n;" + each(n, "y = y * y + m + i;") + "x = a[y];";
      case "products" -> "x = a[i" + each(n, " * (n + m + #)") + "];";
      case "clamps" -> each(n, "x = Math.min(Math.max(x + n, #), m) / 2 + x % 3; b[i] += a[x];");
      case "joins" -> each(n, "if (n > #) x += m; else x -= #; b[i] += a[x];");
      case "returns" -> each(n, "if (n == #) return; x += a[i + #];");
      case "manyLoops" -> each(n, "for (int j = a[i]; j < a[i + 1]; j++) x += a[j + #];");
      case "variables" -> each(n, "int v# = i + #; if (a[v#] > 0) x += v#;");
      case "cases" -> "switch (a[i]) {" + each(n, "case #: x += a[x];") + "}";
      case "barriers" -> each(n, "x += a[x]; item.barrier();");
      case "barrierLoops" ->
          each(n, "for (int j# = 0; j# < n; j#++) { x += a[x]; item.barrier(); ") + each(n, "}");
      case "scans" -> each(n, "x += item.inclusiveSum(a[x]) + item.subgroup().sum(x);");
      case "calls", "doubling" -> "x = f0(a, x);";
      case "doublingScans", "doublingIfs" -> "x = f0(item, a, x);";
      case "pure", "pureDoubling" -> "x = a[f0(x)];";
      case "records" -> "R0 r = g0(x); x = r" + ".a()".repeat(n) + ".v();";
      default -> throw new IllegalArgumentException(shape + " is no shape");
    };
  }

  private static String members(String shape, int n) {
    String last = "static int f" + n + "(int[] a, int x) { return a[x + 1]; }";
    String lastPure = "static int f" + n + "(int x) { return x + 1; }";
    return switch (shape) {
      case "calls" -> each(n, "static int f#(int[] a, int x) { return f^(a, x) + 1; }") + last;
      case "doubling" ->
          each(n, "static int f#(int[] a, int x) { return f^(a, x) + f^(a, x + #); }") + last;
      case "doublingScans", "doublingIfs" ->
          each(n, "static int f#(WorkItem w, int[] a, int x) { return f^(w, a, f^(w, a, x)); }")
              + "static int f%s(WorkItem w, int[] a, int x) { return %s; }"
                  .formatted(
                      n,
                      shape.equals("doublingIfs")
                          ? "x < a.length ? a[x] + x : x * 3"
                          : "w.inclusiveSum(x)");
      case "pure" -> each(n, "static int f#(int x) { return f^(x) + 1; }") + lastPure;
      case "pureDoubling" -> each(n, "static int f#(int x) { return f^(f^(x)); }") + lastPure;
      case "records" ->
          each(
                  n,
                  "record R#(R^ a, R^ b) {} static R# g#(int x) { R^ r = g^(x); return new R#(r, r); }")
              + "record R%1$d(int v) {} static R%1$d g%1$d(int x) { return new R%1$d(x); }"
                  .formatted(n);
      default -> "";
    };
  }

  private static String each(int n, String template) {
    return IntStream.range(0, n)
        .mapToObj(i -> template.replace("#", "" + i).replace("^", "" + (i + 1)))
        .collect(joining("\n"));
  }
}
