package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Image2D;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Program;
import dev.kiln.ProgramKernel;
import dev.kiln.Range;
import dev.kiln.Sampler;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import dev.kiln.math.Float2;
import dev.kiln.math.Float4;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records as the structs and vectors of hand-written OpenCL C. */
class StructTest {
  enum Kind {
    STAR,
    PLANET
  }

  record Point(float x, float y) {}

  record Body(boolean alive, Point at, long id, Kind kind) {}

  record Counts(int x, int y) {}

  static class Twins {
    @Kernel(source = "bodies.cl")
    static void move(@Index int i, Point step, Body[] from, Body[] to) {
      Body b = from[i];
      to[i] = new Body(b.alive, new Point(b.at.x + step.x, b.at.y + step.y), b.id, b.kind);
    }

    @Kernel(source = "bodies.cl", group = 4)
    static void reverse(WorkItem item, @Local(4) Float4[] scratch, Float4[] all) {
      int l = item.localId(0);
      scratch[l] = all[l];
      item.barrier();
      all[l] = scratch[3 - l];
    }

    @Kernel(source = "bodies.cl")
    static void look(@Index int i, Image2D picture, Sampler lens, @Specialize int WIDE, int[] out) {
      out[0] = (int) picture.sample(lens, 0.5f, 0.5f).x();
    }

    @Kernel(source = "bodies.cl")
    static void clear(@Index int i, Counts[] points) {}

    @Kernel(source = "bodies.cl")
    static void erase(@Index int i, float[] floats, double[] doubles) {}
  }

  private static final Point STEP = new Point(1, -2);

  private static final Program PROGRAM =
      TestDevices.openCl()
          .compile(
              """
              typedef struct { short s; char c; } Inner;
              typedef struct { Inner inner; char d; int n; float x, y; } Mixed;
              typedef struct __attribute__((packed)) { char c; int n; } Packed;
              typedef struct { float3 p; long a[2]; } Lanes;
              typedef struct { double d; bool on; ushort u; } Flags;
              struct never;
              kernel void pairs(global float rows[][2], global float *o) { rows[1][0] = 7; }
              kernel void flags(constant Flags *f, global float *o) { *o = f->on ? f->d + f->u : 0; }
              kernel void value(Mixed m, global float *o) { o[0] = m.inner.c + m.d + m.n + m.y; }
              kernel void pointer(global Mixed *m, global float *o) { o[0] = m[1].n; m[0].x = 9; }
              kernel void tight(global Packed *p, global struct never *raw) {}
              kernel void lanes(Lanes l, global float3 *v) { v[1] = v[0] + l.p + (float) l.a[1]; }
              """);

  record Inner(short s, byte c) {}

  record Mixed(Inner inner, byte d, int n, float x, float y) {}

  @AfterAll
  static void close() {
    PROGRAM.close();
  }

  private static Body[] bodies(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Body(i % 3 == 0, new Point(i, -i), (1L << 40) + i, Kind.values()[i % 2]))
        .toArray(Body[]::new);
  }

  private static Body[] moved(Body[] from) {
    Body[] to = new Body[from.length];
    IntStream.range(0, to.length).forEach(i -> Twins.move(i, STEP, from, to));
    return to;
  }

  @OnBothBackEnds
  @SuppressWarnings("try")
  void javaKeptAndDeviceArraysGiveWhatTheTwinDoes(Device device) {
    var launcher = new StructTest_TwinsLauncher(device);
    Body[] from = bodies(100);
    Body[] to = new Body[100];
    launcher.move(Range.of(100), STEP, from, to);
    assertThat(to).isEqualTo(moved(from));
    try (var kept = device.keep((Object) to)) {
      launcher.move(Range.of(100), STEP, to, to);
    }
    assertThat(to).isEqualTo(moved(moved(from)));
    try (var source = device.upload(from);
        var target = device.allocate(Body[].class, 100);
        var other = device.newQueue()) {
      launcher.on(other).moveAsync(Range.of(70), STEP, source.slice(3, 70), target.slice(9, 70));
      Body[] expected = new Body[100];
      System.arraycopy(moved(from), 3, expected, 9, 70);
      assertThat(target.download()).isEqualTo(expected);
    }
  }

  @OnBothBackEnds
  void aKernelThatAMacroWritesTakesVectorsInGlobalAndLocalMemory(Device device) {
    Float4[] all = new Float4[4];
    Arrays.setAll(all, i -> new Float4(i, 2 * i, 3, 4));
    Float4[] expected = {all[3], all[2], all[1], all[0]};
    new StructTest_TwinsLauncher(device).reverse(Range.of(4), all);
    assertThat(all).isEqualTo(expected);
  }

  @Test
  void eachSpecialisationIsCheckedAsTheDriverSeesIt() {
    var launcher = new StructTest_TwinsLauncher(TestDevices.openCl());
    var lens = Sampler.pixels(Sampler.Addressing.CLAMP_TO_EDGE, Sampler.Filter.NEAREST);
    try (var picture = TestDevices.openCl().newImage(Image2D.Format.GRAY_FLOAT, 1, 1)) {
      picture.upload(new float[] {7});
      int[] out = {0};
      launcher.look(Range.of(1), picture, lens, 0, out);
      assertThat(out).containsExactly(7);
      assertThatThrownBy(() -> launcher.look(Range.of(1), picture, lens, 1, out))
          .hasMessageContaining("takes long[]");
    }
  }

  @Test
  void aLauncherRefusesARecordOfAnotherLayout() {
    var launcher = new StructTest_TwinsLauncher(TestDevices.openCl());
    assertThatThrownBy(() -> launcher.clear(Range.of(1), new Counts[1]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage(
            "Twins.clear: 'global Point* points' takes records with float at byte 0, where Counts"
                + " has 'int x', but got Counts[]");
    assertThatThrownBy(() -> launcher.erase(Range.of(1), new float[2], new double[2]))
        .hasMessageContaining("'global Pair* doubles' takes records, or an array of bytes or");
  }

  @Test
  void aProgramTakesRecordsByValueAndByPointer() {
    var mixed = new Mixed(new Inner((short) 1, (byte) 2), (byte) 30, 400, 0, 0.5f);
    float[] out = {0};
    PROGRAM.kernel("value").run(Range.of(1), mixed, out);
    assertThat(out).containsExactly(432.5f);
    record Flags(double d, boolean on, char u) {}
    PROGRAM
        .kernel("flags")
        .run(Range.of(1), new Flags[] {new Flags(0.5, true, (char) 60_000)}, out);
    assertThat(out).containsExactly(60_000.5f);
    Mixed[] both = {null, mixed};
    PROGRAM.kernel("pointer").run(Range.of(1), both, out);
    assertThat(out).containsExactly(400);
    assertThat(both)
        .containsExactly(new Mixed(new Inner((short) 0, (byte) 0), (byte) 0, 0, 9, 0), mixed);
  }

  @Test
  void aNullArrivesAsZerosAndStaysNullWhereItIsOnlyRead() {
    String source =
        "kernel void add(global T *a, global const T *b) { a[0] += b[0]; a[1] += b[1]; }";
    for (Record[] b :
        new Record[][] {
          new Point[] {STEP, null, new Point(0, 0)},
          new Counts[] {new Counts(1, 2), null, new Counts(0, 0)}
        }) {
      Record[] a = b.clone();
      Arrays.fill(a, null);
      String type = a instanceof Point[] ? "-DT=float2" : "-DT=int2";
      try (Program program = TestDevices.openCl().compile(source, type)) {
        program.kernel("add").run(Range.of(1), a, b);
      }
      assertThat(a).containsExactly(b[0], b[2], b[2]);
      assertThat(b[1]).isNull();
    }
  }

  @Test
  void vectorsOfThreeAndArraysInAStructAreTheirScalars() {
    record Triple(float x, float y, float z) {}
    record Lanes(Float4 p, long first, long second) {}
    Triple[] v = {new Triple(1, 2, 3), null};
    PROGRAM.kernel("lanes").run(Range.of(1), new Lanes(new Float4(10, 20, 30, 0), 0, 100), v);
    assertThat(v).containsExactly(new Triple(1, 2, 3), new Triple(111, 122, 133));
  }

  @Test
  void everyOtherLayoutIsRefusedAlsoByASavedProgram() {
    record Types(Inner inner, byte d, float n, int x, float y) {}
    record Flat(short s, byte c, byte d, int n, float x, float y) {}
    record Extra(Inner inner, byte d, byte e, int n, float x, float y) {}
    record Fewer(Inner inner, byte d, int n, float x) {}
    record Order(Inner inner, byte d, int n, float y, float x) {}
    record Aligned(Inner inner, byte d, int n, Float2 xy) {}
    var inner = new Inner((short) 0, (byte) 0);
    byte b = 0;
    Map<Record, String> wanted =
        Map.of(
            new Types(inner, b, 0, 0, 0), "int at byte 8",
            new Flat(b, b, b, 0, 0, 0), "padding at byte 3",
            new Extra(inner, b, b, 0, 0, 0), "padding at byte 5",
            new Fewer(inner, b, 0, 0), "float at byte 16",
            new Order(inner, b, 0, 0, 0), "in the order [inner, d, n, x, y]",
            new Aligned(inner, b, 0, new Float2(0, 0)), "padding at byte 20");
    try (Program loaded = TestDevices.openCl().loadProgram(PROGRAM.binary())) {
      for (Program program : new Program[] {PROGRAM, loaded}) {
        wanted.forEach(
            (record, message) -> {
              refuses(program.kernel("value"), record, message);
              refuses(program.kernel("pointer"), Array.newInstance(record.getClass(), 2), message);
            });
      }
    }
    record Loose(byte c, int n) {}
    refuses(PROGRAM.kernel("tight"), new Loose[1], "padding at byte 4");
  }

  @Test
  void aRowIsLikeAStruct() {
    Point[] rows = {STEP, STEP};
    PROGRAM.kernel("pairs").run(Range.of(1), rows, new float[1]);
    assertThat(rows).containsExactly(STEP, new Point(7, -2));
    refuses(PROGRAM.kernel("pairs"), new Counts[2], "float at byte 0");
  }

  @Test
  void theOrderOfNamesIsCheckedInHeadersAndVectors(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("size.h"),
        """
        typedef struct {
          int width;
        #if DEEP
          int depth;
        #endif
          int height;
        } Size;
        """);
    String source =
        """
        #include "size.h"
        kernel void sized(Size size, global float *o) {}
        kernel void turned(float4 turn, global float *o) {}
        """;
    record Size(int height, int width) {}
    record Quaternion(float w, float x, float y, float z) {}
    try (Program program = TestDevices.openCl().compile(source, "-I" + folder)) {
      refuses(program.kernel("sized"), new Size(1, 2), "in the order [width, height]");
      refuses(program.kernel("turned"), new Quaternion(1, 0, 0, 0), "in the order [x, y, z, w]");
    }
  }

  private static void refuses(ProgramKernel kernel, Object argument, String message) {
    assertThatThrownBy(() -> kernel.run(Range.of(1), argument, new float[1]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void recordsAreNotLentToALibrary() {
    try (var points = TestDevices.openCl().upload(new Point[] {STEP});
        var scope = TestDevices.openCl().queue().openNative()) {
      assertThatThrownBy(() -> scope.read(points)).hasMessageContaining("array of primitives");
    }
  }
}
