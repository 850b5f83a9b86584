package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Function;
import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceMemoryException;
import dev.kiln.KilnException;
import dev.kiln.Platform;
import dev.kiln.Range;
import dev.kiln.runtime.device.DeviceReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.ConsoleHandler;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Choosing a device, and what only a new process shows. */
class ProcessTest {
  @TempDir Path folder;

  /** Sums three numbers on the best device, and may leave a fault behind. */
  static final class Child {
    private static final Logger LOGGER = Logger.getLogger("dev.kiln");

    private static long segvHandler() {
      long[] action = new long[32];
      Function.getFunction("c", "sigaction").invokeInt(new Object[] {11, null, action});
      return action[0];
    }

    public static void main(String[] args) {
      var handler = new ConsoleHandler();
      handler.setLevel(Level.FINE);
      LOGGER.setLevel(Level.FINE);
      LOGGER.addHandler(handler);
      if (Boolean.getBoolean("foreign")) {
        com.aparapi.device.OpenCLDevice.listDevices(null);
      }
      long before = segvHandler();
      Device device = Device.best();
      var basic = new BasicLauncher(device);
      System.out.println(device.type() + " gives " + basic.sum(Range.of(3), new float[] {1, 2, 4}));
      System.out.println("Same handler: " + (segvHandler() == before));
      try {
        System.out.println(7 / args.length);
      } catch (ArithmeticException e) {
        System.out.println("Java still divides as it should");
      }
      if (Boolean.getBoolean("fault")) {
        var bad = device.upload(new int[] {5});
        basic.gatherAsync(Range.of(1), bad, bad, device.allocate(int[].class, 1));
      }
    }
  }

  /** Faults until the JIT has compiled the kernel with a blank exception. */
  static final class Repeater {
    private Repeater() {}

    public static void main(String[] args) {
      var basic = new BasicLauncher(Device.jtp());
      int[] at = new int[100_000];
      at[at.length - 1] = -1;
      for (int i = 0; i < 1000; i++) {
        try {
          basic.gather(Range.of(at.length), at, new int[1], new int[at.length]);
        } catch (ArrayIndexOutOfBoundsException e) {
          System.out.println(e.getMessage());
          if (!String.valueOf(e.getMessage()).startsWith("Index")) {
            return;
          }
        }
      }
    }
  }

  /** Uses each kind of call through which a driver gives something back. */
  static final class Checked {
    private Checked() {}

    public static void main(String[] args) {
      Device device = TestDevices.openCl();
      String source =
          "__attribute__((reqd_work_group_size(2, 1, 1))) kernel void k(global int *x) { x[0] = 7; }";
      try (var program = device.loadProgram(device.compile(source).binary());
          var queue = device.newQueue(CommandQueue.Option.PROFILING);
          var array = device.allocateShared(int[].class, 1 << 16)) {
        var kernel = program.kernel("k").on(queue);
        long ended = kernel.runAsync(Range.of(2), array).times().ended();
        System.out.println(kernel.requiredGroup() + " " + array.download()[0] + " " + (ended > 0));
      }
    }
  }

  /** Asks for more direct memory than the JVM allows. */
  static final class Pinner {
    private Pinner() {}

    public static void main(String[] args) {
      try {
        Device.select("opencl").allocatePinned(20_000_000);
      } catch (DeviceMemoryException e) {
        System.out.println(e + " Cause: " + e.getCause());
      }
    }
  }

  @Test
  void aPinnedBufferPastTheLimitOfDirectMemoryIsRefusedWithItsSize() throws Exception {
    assertThat(
            NewJvm.run(
                Pinner.class,
                folder,
                Map.of(),
                "-XX:MaxDirectMemorySize=8m",
                "-Dkiln.staging=false"))
        .contains(
            "DeviceMemoryException", "of 20000000 bytes", "Cause: java.lang.OutOfMemoryError");
  }

  @Test
  void checkedJniChangesNoResult() throws Exception {
    assertThat(NewJvm.run(Checked.class, folder, Map.of(), "-Xcheck:jni"))
        .contains("[2, 1, 1] 7 true");
  }

  @Test
  void aFaultThatTheJitStripsKeepsItsLineOnJtp() throws Exception {
    String output =
        NewJvm.run(Repeater.class, folder, Map.of(), "-Xbatch", "-XX:+OmitStackTraceInFastThrow");
    assertThat(output).contains("Index -1", "-XX:-OmitStackTraceInFastThrow");
    assertThat(output.lines().filter(line -> line.contains("Basic.gather")))
        .allMatch(line -> line.matches(".*Basic.gather at Basic.java:\\d+, work-item 99999\\)"));
  }

  @Test
  void selectorsNameTypesOrPartsOfNames() {
    Device first = Device.all().get(0);
    assertThat(Device.select(" OpenCL:0")).isSameAs(first);
    assertThat(Device.select(first.name().substring(1))).isSameAs(first);
    assertThat(Device.select(d -> d.extensions().isEmpty())).isSameAs(Device.jtp());
    assertThat(Device.all()).endsWith(Device.select("jtp"));
    assertThatThrownBy(() -> Device.select("gpu:99"))
        .isInstanceOf(KilnException.class)
        .hasMessageContainingAll("gpu:99", first.name(), "jtp, check");
    assertThatIllegalArgumentException().isThrownBy(() -> Device.select(""));
  }

  @Test
  void everyDeviceBelongsToOnePlatform() {
    assertThat(Platform.all().stream().flatMap(platform -> platform.devices().stream()))
        .containsExactlyInAnyOrderElementsOf(Device.all());
    Device device = TestDevices.openCl();
    assertThat(List.of(device.version(), device.platform().version()))
        .allMatch(v -> v.startsWith("OpenCL "));
    assertThat(device.vendor()).isNotBlank();
    assertThat(device.platform().extensions()).contains("cl_khr_icd");
    assertThat(device.supportsImages()).isTrue();
    assertThat(device.supportsSharedMemory()).isTrue();
    assertThat(Device.jtp().platform().name()).isEqualTo("Java");
  }

  @Test
  void theReportNamesABrokenDriverBesideASoundOne() throws Exception {
    Path broken = Files.writeString(folder.resolve("libbroken.so"), "not a library");
    Files.writeString(folder.resolve("broken.icd"), broken + "\n");
    List<String> sound = installedDrivers();
    for (int i = 0; i < sound.size(); i++) {
      Files.writeString(folder.resolve(i + ".icd"), sound.get(i) + "\n");
    }
    Device device = TestDevices.openCl();
    String report =
        NewJvm.run(DeviceReport.class, folder, Map.of("OCL_ICD_VENDORS", folder.toString()));

    assertThat(report).contains(device.name(), "shared memory     yes");
    // Kiln looks for the reason only when it has found no GPU.
    if (device.type() == Device.Type.GPU) {
      assertThat(report).doesNotContain("No GPU");
    } else {
      assertThat(report).contains("No GPU");
      assertThat(report.lines())
          .anyMatch(
              line -> line.contains("libbroken.so") && line.contains(device.platform().name()));
    }
  }

  /** The libraries that this process's loader was told of. */
  private static List<String> installedDrivers() throws IOException {
    Map<String, String> environment = System.getenv();
    var drivers =
        new ArrayList<>(List.of(environment.getOrDefault("OCL_ICD_FILENAMES", "").split(":", -1)));
    drivers.removeIf(String::isEmpty);
    Path vendors = Path.of(environment.getOrDefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"));
    if (Files.isDirectory(vendors)) {
      try (var files = Files.newDirectoryStream(vendors, "*.icd")) {
        for (Path icd : files) {
          drivers.add(Files.readString(icd).strip());
        }
      }
    }
    return drivers;
  }

  @Test
  void withoutAnOpenClLibraryTheBestDeviceIsJtpAndSaysWhy() throws Exception {
    Files.createFile(folder.resolve("libOpenCL.so.1"));
    Files.createFile(folder.resolve("libOpenCL.so"));
    assertThat(child(Map.of("LD_LIBRARY_PATH", folder.toString())))
        .contains("JTP gives 7.0", "OpenCL is not available");
  }

  @Test
  void aNamedDeviceNeverFallsBack() throws Exception {
    assertThat(child(Map.of("OCL_ICD_VENDORS", folder.toString(), "KILN_DEVICE", "opencl")))
        .contains("No device matches 'opencl'", "No OpenCL driver")
        .doesNotContain("gives");
  }

  @Test
  void aSecondProcessCompilesNothingAndALeftFaultIsPrintedAtExit() throws Exception {
    String cache = "-Dkiln.cache=" + folder.resolve("cache");
    Map<String, String> openCl = Map.of("KILN_DEVICE", "opencl");
    assertThat(child(openCl, cache, "-Dfault=true"))
        .contains("Compiled Basic_sum", "gives 7.0", "nothing waited for it", "Index 5");
    assertThat(child(openCl, cache))
        .contains("Loaded Basic_sum", "gives 7.0")
        .doesNotContain("Compiled");
  }

  @Test
  void theDriverLeavesTheJvmItsSignalHandlers() throws Exception {
    // With an empty cache, PoCL must run LLVM.
    assertThat(child(Map.of("KILN_DEVICE", "opencl", "POCL_CACHE_DIR", folder.toString())))
        .contains("gives 7.0", "Java still divides", "Same handler: true");
  }

  @Test
  void theJvmGetsItsDivisionBackIfAnotherLibraryLoadedTheDriver() throws Exception {
    assertThat(child(Map.of("KILN_DEVICE", "opencl"), "-Dforeign=true"))
        .contains("gives 7.0", "Java still divides");
  }

  private String child(Map<String, String> environment, String... options)
      throws IOException, InterruptedException {
    return NewJvm.run(Child.class, folder, environment, options);
  }
}
