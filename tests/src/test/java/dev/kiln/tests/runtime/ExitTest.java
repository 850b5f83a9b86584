package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Function;
import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Program;
import dev.kiln.Range;
import dev.kiln.tests.soak.Errand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jocl.CL;
import org.jocl.LibUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The start and the end of a process. */
class ExitTest {
  private static final String QUICK = "-XX:TieredStopAtLevel=1";

  @TempDir Path folder;

  /** Ends in the way that a property names, while other threads build programs and launch. */
  static final class Busy {
    public static void main(String[] args) throws InterruptedException {
      Device device = Device.select("opencl");
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    // By then Kiln's own hooks are usually over.
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                    System.out.println(
                        "A hook reads " + device.upload(new int[] {7}).download()[0]);
                    launchNew(device, "printf(\"The last kernel ran\\n\");");
                  }));
      var building = new CountDownLatch(2);
      repeat(
          () -> {
            building.countDown();
            launchNew(device, "").await();
          });
      repeat(() -> Errand.COPIES.run(device, 1 << 16, 0, false));
      building.await();
      switch (System.getProperty("end")) {
        case "exit" -> System.exit(3);
        case "signal" -> {
          Function.getFunction("c", "kill")
              .invokeInt(new Object[] {(int) ProcessHandle.current().pid(), 15});
          Thread.sleep(Long.MAX_VALUE);
        }
        default -> {}
      }
    }

    /** The text is new each time, so that no cache spares the driver its work. */
    private static Event launchNew(Device device, String statement) {
      String source = "kernel void k(global long *a) { a[0] += %s; %s }";
      try (Program program = device.compile(source.formatted(System.nanoTime(), statement))) {
        return program
            .kernel("k")
            .on(device.newQueue())
            .runAsync(Range.of(1), device.upload(new long[1]));
      }
    }

    private static void repeat(Runnable work) {
      var thread =
          new Thread(
              () -> {
                while (true) {
                  work.run();
                }
              });
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Opens OpenCL, and stops without running its hooks. */
  static final class Brief {
    public static void main(String[] args) {
      System.out.println("Opened " + (Device.select("opencl").handle() != 0));
      Runtime.getRuntime().halt(0);
    }
  }

  @ParameterizedTest
  @CsvSource({"return, 0", "exit, 3", "signal, 143"})
  void aProcessEndsCleanlyWithWorkInFlight(String end, int status)
      throws IOException, InterruptedException {
    NewJvm.Ended ended =
        NewJvm.end(
            Busy.class,
            folder,
            Map.of(),
            QUICK,
            "-Dend=" + end,
            "-XX:ErrorFile=" + folder.resolve("crash"));
    assertThat(ended.output())
        .contains("A hook reads 7", "The last kernel ran")
        .doesNotContain("fatal error", "Exception");
    assertThat(ended.status()).isEqualTo(status);
  }

  @Test
  void aHalfWrittenCopyOfJoclsLibraryIsNotLoaded() throws IOException, InterruptedException {
    String version = "JOCL_2_0_6";
    String name = LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName(version));
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    try (var library = CL.class.getResourceAsStream("/lib/" + name)) {
      Files.write(temporary.resolve(name), library.readNBytes(32 << 10));
    }
    assertThat(
            NewJvm.run(
                Brief.class,
                folder,
                Map.of(),
                QUICK,
                "-Djava.io.tmpdir=" + temporary,
                "-XX:ErrorFile=" + folder.resolve("crash")))
        .contains("Opened true");
    assertThat(temporary.toFile().list()).containsExactly(name);
  }
}
