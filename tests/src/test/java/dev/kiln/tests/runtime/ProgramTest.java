package dev.kiln.tests.runtime;

import static dev.kiln.ProgramKernel.Space.CONSTANT;
import static dev.kiln.ProgramKernel.Space.GLOBAL;
import static dev.kiln.ProgramKernel.Space.LOCAL;
import static dev.kiln.ProgramKernel.Space.PRIVATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.Program;
import dev.kiln.ProgramKernel;
import dev.kiln.ProgramKernel.Parameter;
import dev.kiln.Range;
import dev.kiln.Sampler;
import dev.kiln.math.Float2;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramTest {
  private static final Device DEVICE = TestDevices.openCl();

  /** As a Windows editor would save it. */
  private static final String HEADER =
      "\ufeff// Gr\u00f6\u00dfe \u65e5\u672c \ud83d\ude00\r\n#define PLUS(a, b) \\\r\n  ((a) + (b))\r\n"
          + "typedef REAL real;\r\ntypedef struct { int count; float step; } span; // no line end";

  private static final String KERNELS =
      """
      \ufeff#warning mind the gap
      kernel void axpy(real a, global const real *x, global float *y) {
        int i = get_global_id(0);
        y[i] = PLUS(a * x[i], y[i]);
      }
      kernel __attribute__((reqd_work_group_size(4, 1, 1)))
      void flip(local int *scratch, constant int *x, global unsigned int *y) {
        local int more[64];
        int l = get_local_id(0);
        scratch[l] = more[16 * l] = x[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        y[get_global_id(0)] = (scratch[3 - l] + more[16 * (3 - l)]) / 2;
      }
      kernel void parts(span s, float2 v, int3 w, global float *out) {
        out[0] = s.count * s.step + v.y + w.z + sizeof("\u00e9");
      }
      kernel void peek(read_only image2d_t image, sampler_t sampler, global float *out) {
        out[0] = read_imagef(image, sampler, (float2)(9, 0)).x;
      }
      """;

  private static final Program PROGRAM =
      DEVICE.compile(List.of(HEADER, KERNELS), "-DREAL=float", "-cl-std=CL1.2");
  private static final ProgramKernel AXPY = PROGRAM.kernel("axpy");

  record Span(int count, float step) {}

  @AfterAll
  static void closingStopsLaunches() {
    PROGRAM.close();
    PROGRAM.close();
    assertThatThrownBy(() -> AXPY.run(Range.of(1), 1f, new float[1], new float[1]))
        .hasMessage("The program is closed");
    assertThatThrownBy(PROGRAM::binary).hasMessage("The program is closed");
  }

  @Test
  void writesComeBackThoughConstWasCastAway() {
    assertThat(AXPY.parameters().get(1).written()).isFalse();
    for (String pointer : List.of("(global char *) a", "a", "(global char *) (size_t) a")) {
      int[] a = {1};
      String source = "kernel void set(global const int *a) { global char *p = %s; *p = 7; }";
      try (Program program = DEVICE.compile(source.formatted(pointer))) {
        program.kernel("set").run(Range.of(1), a);
      }
      assertThat(a).as(pointer).containsExactly(7);
    }
  }

  @Test
  void aBadDivisionSpoilsOnlyItsOwnResult() {
    String source =
        """
        kernel void divide(global int *a, global long *b, global int *out) {
          int i = get_global_id(0);
          out[4 * i] = a[i] / a[i + 3];
          out[4 * i + 1] = b[i] % b[4];
          out[4 * i + 2] = (uint) a[0] / (uint) a[i + 40];
          out[4 * i + 3] = 7;
        }
        """;
    int[] a = Arrays.copyOf(new int[] {1, Integer.MIN_VALUE, 12, 0, -1, 4}, 43);
    int[] out = new int[12];
    try (Program program = DEVICE.compile(source)) {
      program.kernel("divide").run(Range.of(3), a, new long[] {1L << 40, 1, 1, 0, 0}, out);
    }
    assertThat(new int[] {out[3], out[7], out[8], out[11]}).containsExactly(7, 7, 3, 7);
    assertThatThrownBy(() -> a[0] /= a[3]).isInstanceOf(ArithmeticException.class);
  }

  @Test
  void listsItsKernelsWithTheirParametersAndLimits() {
    assertThat(PROGRAM.kernels())
        .map(ProgramKernel::name)
        .containsExactly("axpy", "flip", "parts", "peek");
    assertThat(PROGRAM.buildLog()).contains("mind the gap");
    assertThat(AXPY.parameters())
        .map(Parameter::name, Parameter::type, Parameter::space, Parameter::written)
        .containsExactly(
            tuple("a", "real", PRIVATE, false),
            tuple("x", "real*", GLOBAL, false),
            tuple("y", "float*", GLOBAL, true));
    assertThat(Parameter.class).isInterface();
    assertThat(AXPY.parameters().get(2))
        .hasToString("Parameter[name=y, type=float*, space=GLOBAL, written=true]");
    ProgramKernel flip = PROGRAM.kernel("flip");
    assertThat(flip.parameters()).map(Parameter::space).containsExactly(LOCAL, CONSTANT, GLOBAL);
    assertThat(flip.requiredGroup()).containsExactly(4, 1, 1);
    assertThat(flip.localMemory()).isBetween(4L, 1024L);
    assertThat(AXPY.requiredGroup()).isEmpty();
    assertThat(AXPY.maxGroupSize()).isBetween(AXPY.preferredGroupMultiple(), DEVICE.maxGroupSize());
    assertThatThrownBy(() -> PROGRAM.kernel("saxpy"))
        .hasMessage("The program has no kernel saxpy, only [axpy, flip, parts, peek]");
  }

  @Test
  @SuppressWarnings("try")
  void runsOnJavaArraysKeptArraysAndSlices() {
    float[] x = {1, 2, 3};
    float[] y = {10, 20, 30};
    AXPY.run(Range.of(3), 2f, x, y);
    assertThat(y).containsExactly(12, 24, 36);
    try (var kept = DEVICE.keep(y)) {
      AXPY.run(Range.of(2).withOffset(1), 1f, x, y);
      assertThat(y).containsExactly(12, 24, 36);
    }
    assertThat(y).containsExactly(12, 26, 39);
    try (var dx = DEVICE.upload(x);
        var dy = DEVICE.upload(y);
        var queue = DEVICE.newQueue(CommandQueue.Option.PROFILING)) {
      Event first = AXPY.runAsync(Range.of(1), 1f, dx, dy);
      Event second = AXPY.on(queue).runAsync(Range.of(2), 1f, dx, dy.slice(1, 2), first);
      assertThat(second.deviceTime()).isPositive();
      assertThat(dy.download()).containsExactly(13, 27, 41);
    }
  }

  @Test
  void takesLocalMemoryAndFindsTheRequiredGroup() {
    int[] y = new int[8];
    ProgramKernel flip = PROGRAM.kernel("flip");
    flip.run(Range.of(8), 4, new int[] {0, 1, 2, 3, 4, 5, 6, 7}, y);
    assertThat(y).containsExactly(3, 2, 1, 0, 7, 6, 5, 4);
    assertThatThrownBy(() -> flip.run(Range.of(6), 4, new int[8], y))
        .hasMessageContaining("must divide");
    assertThatThrownBy(() -> flip.run(Range.of(8), Integer.MAX_VALUE, new int[8], y))
        .hasMessageContaining("bytes of local memory");
    int all = (int) DEVICE.localMemory() / Integer.BYTES;
    assertThatThrownBy(() -> flip.run(Range.of(8), all, new int[8], y))
        .as("with what the kernel declares")
        .hasMessageContaining("bytes of local memory");
  }

  @Test
  void takesStructsVectorsImagesAndSamplers() {
    float[] out = new float[1];
    PROGRAM
        .kernel("parts")
        .run(Range.of(1), new Span(3, 0.5f), new Float2(0, 10), new int[] {0, 0, 100}, out);
    assertThat(out).containsExactly(1.5f + 10 + 100 + 3);
    try (var image = DEVICE.newImage(Image2D.Format.GRAY_FLOAT, 2, 1)) {
      image.upload(new float[] {5, 7});
      var edge = Sampler.pixels(Sampler.Addressing.CLAMP_TO_EDGE, Sampler.Filter.NEAREST);
      PROGRAM.kernel("peek").run(Range.of(1), image, edge, out);
    }
    assertThat(out).containsExactly(7);
  }

  @Test
  void checksArgumentsBeforeAnythingRuns() {
    float[] y = {1};
    Range one = Range.of(1);
    assertThatThrownBy(() -> AXPY.run(one, 2f, y))
        .hasMessage("axpy(real a, global real* x, global float* y) takes 3 arguments, but got 2");
    assertThatThrownBy(() -> AXPY.run(one, 2, y, y))
        .hasMessage("axpy: 'real a' takes float, but got the int 2");
    assertThatThrownBy(() -> AXPY.run(one, 2f, new int[1], y))
        .hasMessage("axpy: 'global real* x' takes float[] or DeviceArray<float[]>, but got int[]");
    assertThatThrownBy(() -> AXPY.run(one, 2f, 3f, y))
        .hasMessageContaining("but got the float 3.0");
    assertThatThrownBy(() -> AXPY.run(one, 2f, new float[1][1], y))
        .hasMessageContaining("but got float[][]");
    assertThatThrownBy(() -> AXPY.run(one, 2f, null, y))
        .hasMessage("axpy: 'global real* x' is null");
    try (var doubles = DEVICE.allocate(double[].class, 1);
        var foreign = Device.jtp().upload(y)) {
      assertThatThrownBy(() -> AXPY.runAsync(one, 2f, doubles, y))
          .hasMessageContaining("got DeviceArray<double[]>");
      assertThatThrownBy(() -> AXPY.runAsync(one, 2f, foreign, y))
          .hasMessageContaining("is on Java thread pool");
    }
    assertThatThrownBy(() -> PROGRAM.kernel("parts").run(one, 1L, new Float2(0, 0), new int[3], y))
        .hasMessageContaining("takes a record of 8 bytes");
    assertThatThrownBy(() -> PROGRAM.kernel("peek").run(one, y, 0, y))
        .hasMessageContaining("takes an Image2D");
    assertThatThrownBy(() -> AXPY.on(Device.jtp().queue())).hasMessageContaining("was built for");
    assertThat(y).containsExactly(1);
  }

  @Test
  void optionsMayHoldSpacesAndAChangedHeaderIsNoticed(@TempDir Path temporary) throws Exception {
    Path folder = Files.createDirectory(temporary.resolve("my - headers"));
    String source =
        "#include <gain.h>\nkernel void k(global T *o) { o[0] = GAIN * (SUM) + TWICE(A) + sizeof(U); }";
    for (int gain : new int[] {100, 200}) {
      Files.writeString(folder.resolve("gain.h"), "#define GAIN " + gain);
      try (Program program =
          DEVICE.compile(
              source,
              "-I" + folder,
              "-DT=unsigned int",
              "-D",
              "SUM=5 - 1 -1",
              "-DTWICE(x)=((x) -A + 2 * x)",
              "-DA=1 + 1",
              "-DA=10 -D U=\"unsigned short\" -cl-mad-enable")) {
        int[] out = {0};
        program.kernel("k").run(Range.of(1), out);
        assertThat(out).containsExactly(gain * 3 + 20 + 2);
      }
    }
    String top = "#include <gain.h>\nkernel void k() {}";
    DEVICE.compile(top, "-I \"" + folder + "\"").close();
    assertThat(folder.resolve("gain.h")).exists();
  }

  @Test
  void aHeaderThatChangesInAPlainFolderIsNoticed(@TempDir Path folder) throws Exception {
    for (int gain : new int[] {1, 2}) {
      Files.writeString(folder.resolve("gain.h"), "#define GAIN " + gain);
      String source = "#include <gain.h>\nkernel void k(global int *o) { o[0] = GAIN; }";
      try (Program program = DEVICE.compile(source, "-I" + folder)) {
        int[] out = {0};
        program.kernel("k").run(Range.of(1), out);
        assertThat(out).containsExactly(gain);
      }
    }
  }

  @Test
  void aSamplerOrAnImageBehindATypedefIsRefused() {
    var edge = Sampler.pixels(Sampler.Addressing.CLAMP_TO_EDGE, Sampler.Filter.NEAREST);
    String source =
        "typedef sampler_t lens; typedef image2d_t photo;"
            + " kernel void a(lens l) {} kernel void b(photo p) {}";
    try (Program program = DEVICE.compile(source);
        var image = DEVICE.newImage(Image2D.Format.GRAY_FLOAT, 1, 1)) {
      assertThatThrownBy(() -> program.kernel("a").run(Range.of(1), edge))
          .hasMessageContaining("without a typedef");
      assertThatThrownBy(() -> program.kernel("b").run(Range.of(1), image))
          .hasMessageContaining("without a typedef");
    }
  }

  @Test
  void aKernelMayHaveNoParameters() {
    String source =
        "kernel void a() {} kernel void b(void) {} kernel void c(global int *o) { *o = 4; }";
    try (Program program = DEVICE.compile(source)) {
      assertThat(program.kernels()).map(k -> k.parameters().size()).containsExactly(0, 0, 1);
      program.kernel("a").run(Range.of(1));
      int[] out = {0};
      program.kernel("c").run(Range.of(1), out);
      assertThat(out).containsExactly(4);
    }
  }

  @Test
  void aTreeOfSumsIsRightThoughItsBarriersCouldBeMerged() {
    String source =
        """
        kernel void sum(local int *s, global int *x) {
          int l = get_local_id(0);
          s[l] = x[l];
          for (int k = 1; k < (int) get_local_size(0); k *= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (l % (2 * k) == 0) s[l] += s[l + k];
          }
          barrier(CLK_LOCAL_MEM_FENCE);
          if (l == 0) x[0] = s[0];
        }
        """;
    int[] x = {1, 2, 3, 4, 5, 6, 7, 8};
    try (Program program = DEVICE.compile(source)) {
      program.kernel("sum").run(Range.of(8).withGroup(8), 8, x);
    }
    assertThat(x[0]).isEqualTo(36);
  }

  @Test
  void itemsPartWaysAfterABarrierUnderACondition() {
    String source =
        """
        kernel void sum(int n, local int *s, global int *x) {
          int l = get_local_id(0);
          s[l] = x[l];
          if (n > 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (l < 4) x[l] = s[l + 4];
          }
          if (l == 1) x[l] = 0;
        }
        """;
    int[] x = {1, 2, 3, 4, 5, 6, 7, 8};
    try (Program program = DEVICE.compile(source)) {
      program.kernel("sum").run(Range.of(8).withGroup(8), 4, 8, x);
    }
    assertThat(x).containsExactly(5, 0, 7, 8, 5, 6, 7, 8);
  }

  @Test
  void aNumberThatIsNoOrdinalIsReported() {
    try (Program program = DEVICE.compile("kernel void set(global int *day) { *day = 7; }")) {
      Object days = new DayOfWeek[1];
      assertThatThrownBy(() -> program.kernel("set").run(Range.of(1), days))
          .isInstanceOf(KilnException.class)
          .hasMessageContaining("holds 7 as a java.time.DayOfWeek");
    }
  }

  @Test
  void aKernelWithALongNameIsRefused() {
    String name = "k".repeat(300);
    assertThatThrownBy(() -> DEVICE.compile("kernel void " + name + "(global int *o) { *o = 1; }"))
        .isInstanceOf(KilnException.class)
        .hasMessageContaining("Shorten " + name);
  }

  @Test
  void aFailedBuildNamesTheSourceAndItsLine() {
    assertThatThrownBy(
            () -> DEVICE.compile(List.of("// one\n// two\n", "\nkernel void k() { nonsense; }")))
        .isInstanceOf(OpenClException.class)
        .hasMessageContaining("source2:2")
        .hasMessageContaining("nonsense");
    assertThatThrownBy(() -> DEVICE.compile("kernel void k() {}", "-no-such-option"))
        .isInstanceOf(OpenClException.class);
  }

  @Test
  void aSavedBinaryRunsAndStillChecksArguments() throws Exception {
    byte[] saved = PROGRAM.binary();
    try (Program loaded = DEVICE.loadProgram(saved)) {
      ProgramKernel axpy = loaded.kernel("axpy");
      float[] y = {1};
      axpy.run(Range.of(1), 2f, new float[] {3}, y);
      assertThat(y).containsExactly(7);
      assertThat(axpy.parameters()).isEqualTo(AXPY.parameters());
      assertThatThrownBy(() -> axpy.run(Range.of(1), 2d, y, y)).hasMessageContaining("takes float");
      assertThat(loaded.binary())
          .startsWith("kiln-program 1\n".getBytes(StandardCharsets.US_ASCII));
    }
    for (int length : new int[] {14, 20, saved.length / 2, saved.length - 1}) {
      assertThatThrownBy(() -> DEVICE.loadProgram(Arrays.copyOf(saved, length)))
          .hasMessageContaining("damaged");
    }
    assertThatThrownBy(() -> DEVICE.loadProgram(changed(saved, saved.length / 2)))
        .hasMessageContaining("damaged");
    assertThatThrownBy(() -> DEVICE.loadProgram(changed(saved, 13)))
        .hasMessageContaining("later format");
    assertThatThrownBy(() -> DEVICE.loadProgram(new byte[0]))
        .hasMessageContaining("do not come from");
    // As if another device had saved it: its name follows the header and a length.
    byte[] other = changed(saved, 19);
    int end = other.length - 32;
    System.arraycopy(
        MessageDigest.getInstance("SHA-256").digest(Arrays.copyOf(other, end)), 0, other, end, 32);
    assertThatThrownBy(() -> DEVICE.loadProgram(other))
        .hasMessageContaining("not for " + DEVICE.name());
  }

  @Test
  void jtpNamesWhatItCannotDo() {
    assertThatThrownBy(() -> Device.jtp().compile("kernel void k() {}"))
        .isInstanceOf(KilnException.class)
        .hasMessageStartingWith("Java thread pool (JTP) cannot compile OpenCL C");
    assertThatThrownBy(() -> Device.jtp().loadProgram(new byte[0]))
        .hasMessageContaining("(JTP) cannot load an OpenCL binary");
  }

  private static byte[] changed(byte[] bytes, int at) {
    byte[] copy = bytes.clone();
    copy[at]++;
    return copy;
  }
}
