package dev.kiln.tests.compiler;

import static dev.kiln.compiler.diagnostic.Problem.*;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.processor.KilnProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DiagnosticsTest {
  private static final String C = "@Kernel(source = \"/opencl/refused.cl\") ";

  private static final String TWO_TYPES = "record P(int x) {} enum E { A }\n";

  /** Members of a class, of which the first line that ends in {@code //!} has the error. */
  record Refusal(Problem problem, String members) {
    @Override
    public String toString() {
      return problem.code()
          + " "
          + members.lines().filter(line -> line.endsWith("//!")).findFirst().orElseThrow();
    }
  }

  private static Refusal member(Problem problem, String member) {
    return new Refusal(problem, member + " //!");
  }

  private static Refusal body(Problem problem, String others, String statements) {
    return new Refusal(
        problem,
        others
            + "\n@Kernel void k(@Index int i, int[] a, WorkItem item) {\n"
            + statements
            + " //!\n}");
  }

  private static Refusal divergent(String statements) {
    return member(
        DIVERGENT_BARRIER,
        "@Kernel(group = 32, subgroup = 8) void k(@Index int i, int[] a, WorkItem item) { Subgroup lanes = item.subgroup(); "
            + statements
            + " }");
  }

  private static Refusal dependent(String statements) {
    return member(
        DEPENDENCE, "@Kernel void k(@Index int i, int[] a, int[] b) { " + statements + " }");
  }

  /** The statements have a matrix m of the array a, and a tile t from it. */
  private static Refusal tiles(Problem problem, String statements) {
    return member(
        problem,
        "@Kernel void k(@Index int i, int[] a) { var m = dev.kiln.math.IntTile.ints(a, 9, 9); var t = m.load(0, 0, 4, 8); "
            + statements
            + " }");
  }

  private static Refusal aparapi(Problem problem, String members) {
    String qualified =
        members.replace("AtomicInteger", "java.util.concurrent.atomic.AtomicInteger");
    return member(problem, "static class A extends com.aparapi.Kernel { " + qualified + " }");
  }

  static List<Refusal> refusals() {
    String doubling =
        IntStream.range(0, 24)
            .mapToObj(
                n -> "static void f%d(int[] a) { f%d(a); f%d(a); }".formatted(n, n + 1, n + 1))
            .collect(Collectors.joining("\n"));
    return List.of(
        body(CONSTRUCT, "static java.util.Map<Integer, Integer> map;", "a[i] = map.get(i);"),
        body(
            CONSTRUCT,
            "abstract static class Count extends Number { int n; } static Count[] own; static Number any;",
            "own[i].n++; a[i] = any.intValue();"),
        body(
            CONSTRUCT,
            "static class P { int n; public String toString() { return \"p\" + n; } } static java.util.List<P> all;",
            "all.get(i).n++; System.out.println(all);"),
        body(
            CONSTRUCT,
            "static class P { int n; P next; public String toString() { return n + \">\" + next; } } static P first;",
            "first.next.next.n++; System.out.println(first);"),
        body(
            CONSTRUCT,
            "static int[] all; static String first() { return \"at \" + all[0]; }",
            "all[i] = 1; throw new IllegalStateException(first());"),
        dependent("a[i] = a[i - 1] + 1;"),
        dependent("if (i + 1 < a.length) a[i] += a[i + 1];"),
        dependent("b[a[0]++] = i;"),
        dependent("System.out.println(i); a[i] = a[i - 1] + 1;"),
        member(
            DEPENDENCE,
            "@Kernel void k(@Index int x, @Index int y, int w, int[] a) { if (y > 0) a[y * w + x] = a[(y - 1) * w + x]; }"),
        dependent("if (i % 3 == 0 && b[i] > 0) b[a[0]++] = i;"),
        dependent("if (b[i] > a[0]) { a[0] = b[i]; a[1] = i; }"),
        dependent("a[0] = a[0] * 31 + b[i];"),
        dependent("a[0] = b[i] - a[0];"),
        dependent("a[i / 2] = a[i / 2] * 31 + b[i];"),
        dependent("a[0] += b[i]; a[0] *= 2;"),
        dependent("a[0] += b[i]; b[i] = a[0];"),
        dependent("if (i == 0) a[0] = 0; a[0] += b[i];"),
        dependent("for (int k = 0; k < 4; k++) a[k] = a[k] / 2 + b[i];"),
        member(
            DEPENDENCE,
            "@Kernel(group = 8) void k(WorkItem w, @Local(1) int[] n, int[] a) { a[n[0]++] = 1; }"),
        member(SOURCE_FILE, "@Kernel(source = \"absent.cl\") static void k(@Index int i) {}"),
        member(SOURCE_FILE, "@Kernel(source = \"../k.cl\") static void k(@Index int i) {}"),
        member(SOURCE_KERNEL, C + "static void other(@Index int i, float[] x, int n) {}"),
        member(SOURCE_SIGNATURE, C + "static void k(@Index int i, double[] x, int n) {}"),
        member(SOURCE_SIGNATURE, C + "static void k(@Index int i, float[] x, long n) {}"),
        member(SOURCE_SIGNATURE, C + "static void k(@Index int i, float[] x) {}"),
        member(SOURCE_SIGNATURE, C + "static void k(@Index int i, float[] x, int n, int m) {}"),
        member(SOURCE_SIGNATURE, C + "static void k(WorkItem w, @Local float[] x, int n) {}"),
        member(SOURCE_FORM, C + "static void k(@Index int i, float[][] x, int n) {}"),
        member(SOURCE_FORM, C + "void k(@Index int i, float[] x, int n) {}"),
        member(
            IMAGE_ACCESS,
            "@Kernel void k(@Index int i, Image2D m) { m.write(i, 0, m.read(0, i)); }"),
        body(IMAGE_VALUE, "Image2D p, q;", "a[i] = (i > 0 ? p : q).width();"),
        body(
            IMAGE_VALUE,
            "Image2D p;",
            "p.sample(Sampler.pixels(Sampler.Addressing.CLAMP_TO_EDGE, Sampler.Filter.LINEAR), 0, 0);"),
        body(IMAGE_VALUE, "Sampler s;", "a[i] = s.normalized() ? 1 : 0;"),
        body(LIBRARY_CALL, "Image2D p;", "p.close();"),
        member(DECLARATION, "@Kernel private static void k(@Index int i) {}"),
        member(SUBGROUP, "@Kernel(group = 48, subgroup = 32) static void k(WorkItem item) {}"),
        member(NO_GROUP, "@Kernel(subgroup = 8) static void k(WorkItem item) {}"),
        member(
            DIVERGENT_BARRIER,
            "@Kernel(group = 64) static void k(WorkItem w) { if (w.localId(0) < 16) w.subgroup().sum(1f); }"),
        member(DECLARATION, "@Kernel static <T> void k(@Index int i) {}"),
        member(
            DECLARATION, "private static class Hidden { @Kernel static void k(@Index int i) {} }"),
        member(DECLARATION, "void m() { class Inside { @Kernel void k(@Index int i) {} } }"),
        member(INDEXES, "@Kernel static void k(int[] a) {}"),
        member(INDEXES, "@Kernel static void k(int[] a, @Index int i) {}"),
        member(INDEXES, "@Kernel static void k(@Index long i) {}"),
        member(PARAMETER_TYPE, "@Kernel static void k(@Index int i, int[][][][] a) {}"),
        member(PARAMETER_TYPE, "@Kernel static void k(@Index int i, Image2D[] images) {}"),
        body(CONSTRUCT, "static class Box { Box next; } Box box;", "box.next = new Box();"),
        body(CONSTRUCT, "static class Box { int[] data; } Box box;", "box.data = a;"),
        body(UNKNOWN_CLASS, "interface Shape { int area(); } Shape shape;", "a[i] = shape.area();"),
        body(CONSTRUCT, "java.util.List<String> names;", "names.add(null);"),
        body(CONSTRUCT, "java.nio.IntBuffer numbers;", "a[i] = numbers.get();"),
        body(DEPENDENCE, "static class Counter { int n; } Counter counter;", "a[i] = counter.n++;"),
        body(
            DEPENDENCE,
            "static class Lazy { boolean done; int n; } Lazy lazy;",
            "if (!lazy.done) { lazy.n = 7; lazy.done = true; } a[i] = lazy.n;"),
        member(
            CONSTRUCT,
            "static class Box { int[] d; int[] d() { if (d == null) d = new int[4]; return d; } }"
                + " @Kernel static void k(@Index int i, Box box) { box.d()[i] = 1; }"),
        member(RESULT, "@Kernel static int k(@Index int i) { return i; }"),
        new Refusal(
            LAUNCH_NAME,
            "@Kernel static void k(@Index int i) {}\n@Kernel static void k(@Index int i, int n) {} //!"),
        member(LAUNCH_NAME, "@Kernel(name = \"no name\") static void k(@Index int i) {}"),
        member(LOCAL_MEMORY, "@Kernel static void k(@Index int i, @Local(4) int[] s) {}"),
        member(LOCAL_MEMORY, "@Kernel static void k(WorkItem item, @Local(4) int[][] s) {}"),
        member(
            REDUCTION, "@Kernel @Reduce(Reduce.Op.AND) static float k(@Index int i) { return i; }"),
        new Refusal(
            REDUCTION,
            "static int none() { return 1; }\nstatic int both(int a, int b) { return a / b; } //!\n"
                + "@Kernel @Reduce(combine = \"both\", identity = \"none\") static int k(@Index int i) { return i; }"),
        member(GROUP, "@Kernel(group = {4, 4}) static void k(@Index int i) {}"),
        member(MISPLACED, "@Buffer int count;"),
        member(MISPLACED, "@Kernel static void k(@Index int i, @Specialize int[] a) {}"),
        body(
            CONSTRUCT,
            "",
            "try { System.out.printf(\"%d\", i * 0.5); } catch (IllegalArgumentException e) { a[i] = 1; }"),
        body(
            CONSTRUCT,
            "static class C { int n; public String toString() { return \"#\" + n++; } }",
            "C c = new C(); throw new Error(String.format(\"%s %s\", c, c));"),
        body(
            CONSTRUCT,
            "static class C { int n; public String toString() { return \"#\" + n; } }",
            "C c = new C(); System.out.printf(\"%s %d\", java.util.Collections.singletonList(c), ++c.n);"),
        body(
            CONSTRUCT,
            "enum E { A; final int[] t = {1}; public String toString() { return \"#\" + t[0]; } }",
            "E.values()[i].t[0] = 2; System.out.println(E.values()[i]);"),
        body(
            CONSTRUCT,
            "static class C { int n; } static String same(C p, C q) { return \"\" + (p == q); }",
            "C c = new C(); throw new Error(same(c, c));"),
        body(CONSTRUCT, "", "try { new StringBuilder().deleteCharAt(i); } finally { a[i] = 1; }"),
        body(
            CONSTRUCT,
            "static int calls; static String next() { return \"#\" + calls++; }",
            "System.out.println(next());"),
        body(
            CONSTRUCT,
            "static class C { int n; public String toString() { return \"#\" + n++; } }",
            "System.out.printf(\"%s\", new C());"),
        body(
            CONSTRUCT,
            "static class Loud extends RuntimeException { Loud() { System.out.println(); } }",
            "try { throw new Loud(); } finally { a[i] = 1; }"),
        body(
            CONSTRUCT,
            "static class Keeps extends RuntimeException { int[] all; Keeps(int[] v) { all = v; } }",
            "try { throw new Keeps(a); } finally { a[i] = 1; }"),
        body(
            CONSTRUCT,
            "static class Coded extends RuntimeException { int code; }",
            "try { throw new Coded(); } catch (Coded e) { e.code += i; }"),
        body(CONSTRUCT, "record Key(int n) {}", "a[i] = new Key(i).hashCode();"),
        body(
            HOST_VALUE,
            "static class Keeps extends RuntimeException { int[] all = {1}; }",
            "try { throw new Keeps(); } catch (Keeps e) { e.all[0] = i; }"),
        body(HOST_VALUE, "", "a[i] = (\"item \" + i).length();"),
        body(
            HOST_VALUE,
            "",
            "try { a[i] /= i; } catch (RuntimeException e) { a[i] = e.getMessage() == null ? 1 : 0; }"),
        body(
            CONSTRUCT,
            "",
            "a[i] = java.util.Comparator.<Integer>comparingInt(v -> v) instanceof java.io.Serializable ? 1 : 0;"),
        body(TYPE, "static int[][][][] deep;", "a[i] = deep.length;"),
        body(
            HEAP,
            "record Chain(Chain rest) {}",
            "Chain c = null; while (a[i]-- > 0) c = new Chain(c);"),
        body(
            HEAP,
            "static class Chain { Chain rest; }",
            "Chain c = null; while (a[i]-- > 0) { Chain d = new Chain(); d.rest = c; c = d; }"),
        body(LIBRARY_CALL, "", "a[i] = new java.util.HashMap<Integer, Integer>().size();"),
        body(
            RECURSION,
            "static int f(int[] v) { return v[0] == 0 ? 0 : f(new int[] {v[0] - 1}) + v[0]; }",
            "a[i] = f(a);"),
        body(ARRAY_SIZE, "", "int[] b = {1}; while (b.length < a[i]) b = new int[b.length + 1];"),
        member(NO_CODE, "@Kernel static void k(@Index int i, Other[] a) { a[i] = new Other(i); }"),
        body(FIELD_WRITE, "static int total;", "total += i;"),
        body(FIELD_WRITE, "@Buffer int[] b;", "b = a;"),
        body(NOT_A_BUFFER, "int[] b;", "a[i] = b[i];"),
        body(
            READ_ONLY,
            "@Buffer(Buffer.Kind.CONSTANT) int[] b;",
            "int[] either = i > 0 ? a : b; either[0] = 1;"),
        body(READ_ONLY, "@Buffer(Buffer.Kind.CONSTANT) int[] b;", "Atomics.add(b, 0, 1);"),
        body(ARRAY_SIZE, "", "a[i] = new int[a[i]].length;"),
        body(ARRAY_SIZE, "", "a[i] = new Object[65].length;"),
        body(ROW_WRITE, "@Buffer int[][] rows;", "rows[i] = a;"),
        body(DIVERGENT_BARRIER, "", "if (i == 0) item.barrier();"),
        divergent("if (lanes.lane() > 3) return; lanes.barrier();"),
        divergent("if (item.localId(0) / 4 == 1) lanes.barrier();"),
        divergent("if (item.localId(0) <= 8) lanes.barrier();"),
        divergent("if (lanes.shuffle(a[i], i) > 0) lanes.barrier();"),
        divergent("while (lanes.inclusiveSum(a[i]) > 0) a[i]--;"),
        divergent("if (lanes.id() == 0) item.barrier();"),
        divergent("if (lanes.any(a[i] > 0)) return; a[i] = item.sum(i);"),
        body(NO_GROUP, "", "a[i] = item.sum(a[i]);"),
        body(UNROLL, "", "@Unroll int k = 0; a[i] = k;"),
        body(UNROLL, "", "for (@Unroll(-2) int k = 0; k < 4; k++) a[i] += k;"),
        body(DIVERGENT_BARRIER, "", "if (a[i] > 0) return;\nitem.barrier();"),
        body(
            DIVERGENT_BARRIER,
            "",
            "for (int k = 0; k < 4; k++) { item.barrier(); if (k == i) break; }"),
        body(DIVERGENT_BARRIER, "", "int n = 0; while (n < i) n++; if (n > 2) item.barrier();"),
        body(
            DIVERGENT_BARRIER,
            "",
            "int[] own = {0}; own[0] = Atomics.add(a, 0, 1); if (own[0] > 2) item.barrier();"),
        body(CONSTRUCT, "", "a[i] = a == a ? 1 : 0;"),
        body(CONSTRUCT, "", "Integer p = i, q = a[i]; a[i] = p == q ? 1 : 0;"),
        body(
            CONSTRUCT,
            TWO_TYPES + "static <T> int f(T p, T q) { return p == q ? 1 : 0; } //!",
            "a[i] = f(new P(1), new P(1));"),
        body(TOO_LARGE, "", "double[] huge = new double[4096];"),
        new Refusal(
            TOO_LARGE,
            doubling
                + "\nstatic void f24(int[] a) { a[0]++; }\n@Kernel static void k(@Index int i, int[] a) { f0(a); } //!"),
        body(LIBRARY_CALL, "", "a[i] = (int) Math.random();"),
        aparapi(LIBRARY_CALL, "@Kernel public void run() { dispose(); }"),
        aparapi(
            LIBRARY_CALL,
            "@NoCL void show(double v) {} @Kernel public void run() { show(Math.random()); }"),
        aparapi(
            APARAPI_FIELD,
            "@Local int[] s = {1}; @Buffer int[] a; @Kernel public void run() { a[0] = s[0]; }"),
        aparapi(
            APARAPI_FIELD,
            "int[] s_$private$1 = {1}; @Buffer int[] a; @Kernel public void run() { a[0] = s_$private$1[0]; }"),
        aparapi(READ_ONLY, "@Constant int[] a; @Kernel public void run() { a[0] = 1; }"),
        aparapi(
            DIVERGENT_BARRIER,
            "@Kernel public void run() { if (getLocalId() > 0) localBarrier(); }"),
        aparapi(
            CONSTRUCT,
            "A me = this; int[] a; @Kernel public void run() { a[0] = me == this ? 1 : 2; }"),
        aparapi(ROW_WRITE, "@Buffer AtomicInteger[] a; @Kernel public void run() { a[0] = a[1]; }"),
        aparapi(OUTSIDE_RUN, "public void run() {} @Kernel void k(@Index int i) { getPassId(); }"),
        aparapi(
            OUTSIDE_RUN,
            "A me = this; int[] a; @Kernel public void run() { a[me.getGlobalId()] = 1; }"),
        aparapi(
            OUTSIDE_RUN,
            "A me = this; @Local int[] s; @Kernel public void run() { s[0] = me.s[1]; }"),
        aparapi(
            OUTSIDE_RUN,
            "@Local int[] s; public void run() {} @Kernel void k(@Index int i) { s[i]++; }"),
        aparapi(
            APARAPI_FIELD,
            "@Local AtomicInteger[][] s; @Kernel public void run() { atomicInc(s[0][0]); }"),
        member(CHAIN, "void m(Device d) { var kept = d.range(0, 9); kept.sum(); }"),
        member(CHAIN, "IntChain m(Device d) { return d.range(0, 9).map(i -> -i); }"),
        member(
            CHAIN,
            "java.util.function.BiFunction<Integer, Integer, IntChain> m(Device d) { return d::range; }"),
        member(
            CHAIN,
            "void m(Device d, java.util.function.IntConsumer f) { d.range(0, 9).forEach(f); }"),
        member(
            CHAIN,
            "Object m(Device d) { return d.range(0, 9).mapToObj(i -> new int[1]).toList(); }"),
        member(
            DEPENDENCE,
            "void m(Device d, int[] a) { d.range(1, 9).forEach(i -> a[i] = a[i - 1]); }"),
        member(
            DEPENDENCE,
            "int m(Device d, int[] a) { return d.range(1, 9).map(i -> a[i] = a[i - 1]).reduce(0, Math::max); }"),
        member(
            DEPENDENCE,
            "int[] m(Device d, int[] a) { return d.range(0, 9).filter(i -> a[0]++ < 3).toArray(); }"),
        aparapi(APARAPI_FIELD, "@Local static int[] s; @Kernel public void run() { s[0]++; }"),
        aparapi(
            APARAPI_FIELD, "int[] s_$private$x; @Kernel public void run() { s_$private$x[0]++; }"),
        aparapi(APARAPI_FIELD, "AtomicInteger n; @Kernel public void run() { atomicInc(n); }"),
        tiles(TILE_SIZE, "m.store(0, 0, m.load(0, 0, i, 4));"),
        tiles(TILE_SIZE, "m.store(0, 0, m.load(0, 0, 513, 4));"),
        tiles(TILE_SIZE, "m.store(0, 0, m.load(0, 0, 512, 256));"),
        tiles(TILE_SIZE, "m.store(0, 0, t.times(t));"),
        tiles(TILE_USE, "m.store(0, 0, t.map(x -> a[0] = x));"),
        tiles(TILE_USE, "m.store(0, 0, t.map(x -> t.transpose().get(0, 0)));"),
        tiles(
            TILE_USE,
            "int[] own = new int[4]; dev.kiln.math.IntTile.ints(own, 2, 2).store(0, 0, t); a[i] = own[1];"),
        member(
            TILE_USE,
            "@Kernel void k(@Index int i, dev.kiln.math.Tile.Matrix m, float[] a) { a[i] = m.load(i, 0, 2, 2).get(0, 1); }"),
        member(
            TILE_USE,
            "@Kernel void k(@Index int i, dev.kiln.math.Tile.Matrix m) { m.store(i, 0, dev.kiln.math.Tile.filled(1, 2, i)); }"),
        member(
            TILE_USE,
            "@Kernel void k(@Index int i, dev.kiln.math.Tile t, float[] a) { a[i] = dev.kiln.math.Tile.filled(2, 2, i).addProduct(t, t).get(0, 1); }"),
        member(
            TILE_USE,
            "static int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } @Kernel void k(@Index int i, int[] a) { a[i] = dev.kiln.math.IntTile.filled(2, 2, i).map(x -> f(x)).get(0, 1); }"),
        body(TILE_USE, "", "a[i] = dev.kiln.math.IntTile.filled(2, 2, i).get(0, 1);"),
        member(
            TILE_USE,
            "@Kernel(group = 64) void k(@Index int i, int[] a) { a[i] = dev.kiln.math.IntTile.filled(2, 2, i).get(0, 1); }"),
        body(PRIVATE_ATOMIC, "", "Atomics.add(new int[1], 0, 1);"));
  }

  private static Compilation compile(String members) {
    String source =
        "import dev.kiln.*; class K {\n" + members + "\n}\nrecord Other(int x) { Other { x++; } }";
    return Compiler.javac()
        .withProcessors(new KilnProcessor())
        .compile(JavaFileObjects.forSourceString("K", source));
  }

  private static List<String> errors(Compilation compilation) {
    return compilation.errors().stream()
        .map(error -> error.getLineNumber() + " " + error.getMessage(Locale.ROOT))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void isReportedAtItsLineAndNowhereElse(Refusal refusal) {
    long line = 2 + refusal.members().lines().takeWhile(text -> !text.endsWith("//!")).count();
    assertThat(errors(compile(refusal.members())))
        .isNotEmpty()
        .allMatch(error -> error.startsWith(line + " [" + refusal.problem().code() + "] "));
  }

  @Test
  void everyProblemHasATest() {
    Set<Problem> tested = EnumSet.of(STORED_CODE, CRASH, ENVIRONMENT); // In EnvironmentTest.
    refusals().forEach(refusal -> tested.add(refusal.problem()));
    assertThat(tested).containsExactlyInAnyOrder(Problem.values());
  }

  @Test
  void theCatalogueListsEveryProblem() throws IOException {
    List<String> listed = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("../docs/errors.md"))) {
      if (line.startsWith("| KILN")) {
        listed.add(line.substring(2, 9));
      }
    }
    assertThat(listed).isEqualTo(EnumSet.allOf(Problem.class).stream().map(Problem::code).toList());
  }

  @Test
  void anErrorInAHelperNamesTheCallsThatLeadToIt() {
    Compilation compilation =
        compile(
            """
        static int depth(int[] next, int node) { return new int[next[node]].length; }
        static int walk(int[] next) { return depth(next, 0); }
        @Kernel static void k(@Index int i, int[] a) { a[i] = walk(a); }""");
    assertThat(errors(compilation).stream().flatMap(String::lines).map(String::strip))
        .containsExactly(
            "2 "
                + ARRAY_SIZE.message(
                    List.of(
                        "A device must know how large a new array can be before it runs. Size it by constants, arguments and the lengths of arrays, limit it with Math.min")),
            "in depth() at K.java:2",
            "called from walk() at K.java:3",
            "called from k() at K.java:4");
  }

  @Test
  void aRecursionThatWrapsItsLambdaEachTimeIsOneError() {
    Compilation compilation =
        compile(
            """
        static int f(java.util.function.IntUnaryOperator g, int n) { int[] t = new int[200]; return n < 1 ? g.applyAsInt(t[1]) : f(x -> g.applyAsInt(x) + 1, n - 1); }
        @Kernel static void k(@Index int i, int[] a) { a[i] = f(x -> x, i); }""");
    assertThat(errors(compilation)).singleElement().asString().startsWith("2 [KILN011]");
  }

  @Test
  void aLongCycleOfCallsIsNotTooLarge() {
    var source = new StringBuilder();
    for (int k = 0; k < 24; k++) {
      source.append(
          "static int f%d(int[] a, int n) { try { return n < 1 ? a[n] : n %% 2 == 0 ? f%2$d(a, n / 2) + 1 : f%2$d(a, n - 1) * 3; } finally { a[0]++; } }"
              .formatted(k, (k + 1) % 24));
    }
    source.append("@Kernel static void k(@Index int i, int[] a) { a[i] = f0(new int[1], a[i]); }");
    assertThat(errors(compile(source.toString()))).isEmpty();
  }

  @Test
  void allErrorsComeInOneRunAndCallersAddNone() {
    Compilation compilation =
        compile(
            """
        @Kernel static void first(@Index int i, Sampler[] samplers) {}
        @Kernel static void second(@Index int i, double[] a) { a[i] = Math.random();
          new Thread(); }
        @Kernel static void third(WorkItem item) { if (item.localId(0) > 0) item.barrier();
          System.gc(); }
        void use() { new KLauncher(Device.jtp()).first(Range.of(1), null); }""");
    assertThat(errors(compilation).stream().map(error -> error.substring(0, 11)))
        .containsExactlyInAnyOrder(
            "2 [KILN003]", "3 [KILN027]", "4 [KILN027]", "5 [KILN020]", "6 [KILN027]");
  }

  @Test
  void anErrorInAConstructorOutlastsLaterAttempts() {
    Compilation compilation =
        compile(
            """
        static class Lazy { Object held = System.getenv(); }
        @Kernel static void k(@Index int i, int[] a) { Lazy z = null; if (z == null) z = new Lazy(); a[i] = z.held == null ? 1 : 2; }""");
    assertThat(errors(compilation)).singleElement().asString().contains("[KILN027]");
  }

  @Test
  void anArrayWhoseBoundKeepsDoublingIsRefused() {
    var steps = new StringBuilder();
    for (int k = 0; k < 30; k++) {
      steps.append("int[] a%1$s = new int[a%2$s.length + a%2$s.length];".formatted(k + 1, k));
    }
    Compilation compilation =
        compile("@Kernel static void k(@Index int i, int[] a0) { " + steps + " a0[i] = a30[i]; }");
    assertThat(errors(compilation)).singleElement().asString().contains("[KILN017]");
  }

  @Test
  void aSumThatOneLaneReachesIsNotJustCalledABarrier() {
    Compilation compilation =
        compile(
            "@Kernel(group = 64) static void k(WorkItem w) { if (w.subgroup().lane() == 0) w.subgroup().sum(1); }");
    assertThat(errors(compilation))
        .singleElement()
        .asString()
        .contains("sum or scan", "all lanes one on their Subgroup");
  }

  @Test
  void anIdentityThatReadsAFinalRecordIsToldWhatToWrite() {
    Compilation compilation =
        compile(
            """
        record Sum(int v) {} static final Sum NONE = new Sum(0);
        static Sum none() { return NONE; }
        static Sum both(Sum a, Sum b) { return new Sum(a.v + b.v); }
        @Kernel @Reduce(combine = "both", identity = "none") static Sum k(@Index int i) { return NONE; }""");
    assertThat(errors(compilation))
        .singleElement()
        .asString()
        .startsWith("3 [KILN007]")
        .contains("static final field", "write the expression that makes it");
  }

  @Test
  void anAtomicIntegerIsNotCalledAnArray() {
    Refusal refusal =
        aparapi(
            LIBRARY_CALL,
            "AtomicInteger[] n; @Kernel public void run() { n[0].incrementAndGet(); }");
    assertThat(errors(compile(refusal.members())))
        .singleElement()
        .asString()
        .contains("incrementAndGet() of an AtomicInteger");
  }

  @Test
  void javacsOwnErrorsGetNoCompany() {
    assertThat(
            errors(
                compile(
                    "@Kernel static void k(@Index int i, int[] a) { a[i] = missing(i) + unknown; }")))
        .hasSize(2)
        .noneMatch(error -> error.contains("[KILN"));
  }

  @Test
  void hostCodeBesideKernelsMayDoAnything() {
    assertThat(
            errors(
                compile(
                    "@Kernel static void k(@Index int i) {}\nString host() { try { return \"\" + new Object() {}; } finally { host(); } }")))
        .isEmpty();
  }
}
