package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Function;
import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.Range;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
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

  @Test
  void selectorsNameTypesOrPartsOfNames() {
    Device first = Device.all().get(0);
    assertThat(Device.select(" OpenCL:0")).isSameAs(first);
    assertThat(Device.select(first.name().substring(1))).isSameAs(first);
    assertThat(Device.select(d -> d.extensions().isEmpty())).isSameAs(Device.jtp());
    assertThat(Device.all()).endsWith(Device.select("jtp"));
    assertThatThrownBy(() -> Device.select("gpu:99"))
        .isInstanceOf(KilnException.class)
        .hasMessageContainingAll("gpu:99", first.name());
    assertThatIllegalArgumentException().isThrownBy(() -> Device.select(""));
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
  void poclLeavesTheJvmItsSignalHandlers() throws Exception {
    // With an empty cache, PoCL must run LLVM.
    assertThat(child(Map.of("KILN_DEVICE", "cpu", "POCL_CACHE_DIR", folder.toString())))
        .contains("gives 7.0", "Java still divides", "Same handler: true");
  }

  private String child(Map<String, String> environment, String... options)
      throws IOException, InterruptedException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Child.class.getName()));
    Path log = folder.resolve("log");
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().remove("KILN_DEVICE");
    builder.environment().remove("POCL_SIGFPE_HANDLER");
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the process ends").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(log);
  }
}
