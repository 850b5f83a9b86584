package dev.kiln.runtime.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.OpenClException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.UUID;
import org.jocl.CL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Kiln does only on Windows, as far as any system can show it. */
class WindowsTest {
  @Test
  void onlyTheLibrariesOfEarlierRunsAreDeleted(@TempDir Path folder) throws IOException {
    String name = "JOCL_2_0_6-windows-x86_64";
    Path left = Files.createFile(folder.resolve(name + "-" + UUID.randomUUID() + ".dll"));
    Path loading = Files.createFile(folder.resolve(name + "-" + UUID.randomUUID() + ".dll"));
    Path anothers = Files.createFile(folder.resolve(name + ".dll"));
    Files.setLastModifiedTime(left, FileTime.fromMillis(0));
    Files.setLastModifiedTime(anothers, FileTime.fromMillis(0));

    Jocl.deleteLeftovers(folder.toFile());

    assertThat(folder.toFile().listFiles())
        .containsExactlyInAnyOrder(loading.toFile(), anothers.toFile());
  }

  @Test
  void aFailedCommandNamesTheResetOnlyWhereThereIsOne() {
    Jocl.load();
    assertThatThrownBy(() -> fail(new DeviceHealth("A GPU", true)))
        .isInstanceOf(OpenClException.class)
        .hasMessageContainingAll("CL_OUT_OF_RESOURCES", "two seconds", "TdrDelay");
    assertThatThrownBy(() -> fail(new DeviceHealth("A CPU", false)))
        .hasMessageEndingWith("CL_OUT_OF_RESOURCES");
  }

  private static void fail(DeviceHealth health) {
    var failures = new FailedCommands(health);
    failures.add(0, 1, CL.CL_OUT_OF_RESOURCES);
    failures.check(1);
  }
}
