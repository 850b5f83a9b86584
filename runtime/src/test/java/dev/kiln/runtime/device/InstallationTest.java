package dev.kiln.runtime.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationTest {
  @TempDir Path vendors;
  @TempDir Path libraries;

  @Test
  void namesALibraryThatNothingRegistersUntilSomethingDoes() throws IOException {
    Files.createFile(libraries.resolve("libnvidia-opencl.so.1"));
    assertThat(problems()).singleElement().asString().contains("nvidia", "no .icd file");
    Files.writeString(vendors.resolve("nvidia.icd"), "libnvidia-opencl.so.1\n");
    assertThat(problems()).isEmpty();
  }

  @Test
  void namesARegistrationWhoseLibraryIsGone() throws IOException {
    Files.writeString(vendors.resolve("old.icd"), "libold.so\n");
    assertThat(problems()).singleElement().asString().contains("old.icd", "libold.so");
  }

  private List<String> problems() {
    return new Installation(vendors, List.of(libraries)).problems();
  }
}
