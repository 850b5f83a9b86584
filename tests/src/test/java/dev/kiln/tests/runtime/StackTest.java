package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Device;
import dev.kiln.Kernel;
import dev.kiln.Program;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.prove.Term;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Native code that overflows a stack kills the process, so these run in one of their own. */
class StackTest {
  @TempDir Path folder;

  /** Builds deep code, and runs large groups with much private memory, all from a small stack. */
  static final class Child {
    private static final String SOURCE =
        """
        kernel void deep(global int *a) { %s a[0] = -1; }
        kernel void hoard(global int *a) {
          int own[1024];
          for (int k = 0; k < 1024; k++) own[k] = k + a[get_global_id(0)];
          barrier(CLK_GLOBAL_MEM_FENCE);
          a[get_global_id(0)] = own[a[get_global_id(0)]];
        }
        kernel void huge(global int *a) {
          volatile struct { int4 unused; int own[1000][1000]; } big;
          volatile int *own = big.own[a[0] & 1];
          own[a[get_global_id(0)]] = a[get_global_id(0)];
          barrier(CLK_GLOBAL_MEM_FENCE);
          a[get_global_id(0)] = own[a[get_global_id(0)]];
        }
        """
            .formatted(each(200, "if (a[0] < # * #) a[0] = #; else "));

    private Child() {}

    @Kernel
    static void hoard(WorkItem item, int[] a) {
      int i = item.globalId(0);
      int[] own = new int[1024];
      for (int k = 0; k < own.length; k++) {
        own[k] = k + a[i];
      }
      item.barrier();
      a[i] = own[a[i]];
    }

    public static void main(String[] args) {
      new Thread(null, Child::run, "small", 200 << 10).start();
    }

    private static void run() {
      Device device = Device.select("opencl");
      int most = device.maxGroupSize();
      Range group = Range.of(most).withGroup(most);
      int[] a = new int[most];
      Arrays.fill(a, 3);
      new StackTest_ChildLauncher(device).hoard(group, a);
      try (Program compiled = device.compile(SOURCE);
          Program loaded = device.loadProgram(compiled.binary())) {
        compiled.kernel("hoard").run(group, a);
        compiled.kernel("huge").run(Range.of(8 * most), new int[8 * most]);
        for (Program program : List.of(compiled, loaded)) {
          assertThat(program.kernel("huge").privateMemory()).isBetween(4_000_000L, 4_001_000L);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> program.kernel("huge").run(group, a))
              .withMessageContaining("bytes of private memory");
        }
        loaded.kernel("deep").run(Range.of(1), a);
      }
      System.out.println("Got " + a[0] + " and " + a[most - 1]);
    }
  }

  /** PoCL's basic device compiles and runs a kernel on the thread that enqueues it. */
  @ParameterizedTest
  @ValueSource(strings = {"pthread", "basic"})
  void neitherTheCallersStackNorTheDriversOverflows(String poclDevice) throws Exception {
    var cold = Map.of("POCL_CACHE_DIR", folder.toString(), "POCL_DEVICES", poclDevice);
    assertThat(NewJvm.run(Child.class, folder, cold)).contains("Got 4 and 12");
  }

  @Test
  void variablesCountAsPrivateMemoryIfTheyOutliveABarrier() throws Exception {
    String declared = each(300, "double v# = a[#];");
    String used = each(300, "a[0] += v#;");
    assertThat(privateBytes(declared + "item.barrier();" + used)).isBetween(2400L, 2500L);
    assertThat(privateBytes(declared + used + "item.barrier();")).isLessThan(100);
  }

  private static long privateBytes(String body) throws Exception {
    String text =
        "class A { @dev.kiln.Kernel static void k(dev.kiln.WorkItem item, double[] a) {%s} }";
    try (Compiled compiled = Javac.withKiln().compile(Source.of("A", text.formatted(body)))) {
      KernelSpec kernel = compiled.description("META-INF/kiln/A.kiln").kernels().get(0);
      return ((Term.Fixed) Objects.requireNonNull(kernel.privateBytes()).form())
          .value()
          .longValue();
    }
  }

  private static String each(int count, String text) {
    return IntStream.range(0, count)
        .mapToObj(i -> text.replace("#", Integer.toString(i)))
        .collect(Collectors.joining());
  }
}
