package dev.kiln.runtime.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinaryCacheTest {
  private static final byte[] BINARY = new byte[100];

  @TempDir Path home;

  @Test
  void isPrivateAndFindsOnlyItsKey() throws IOException {
    cache().store("a", BINARY);
    assertThat(cache().load("a")).isEqualTo(BINARY);
    assertThat(cache().load("b")).isNull();
    assertThat(Files.getPosixFilePermissions(folder()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    Files.setPosixFilePermissions(folder(), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(cache().load("a")).isNull();
  }

  @Test
  void ignoresATruncatedFile() throws IOException {
    cache().store("a", BINARY);
    Path file = files().get(0);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 90));
    assertThat(cache().load("a")).isNull();
  }

  @Test
  void staysWithinItsLimit() throws IOException {
    for (int i = 0; i < 10; i++) {
      cache().store("key" + i, BINARY);
    }
    assertThat(files()).hasSize(3);
  }

  @Test
  void survivesAFolderThatItCannotCreate() throws IOException {
    Files.createFile(folder());
    cache().store("a", BINARY);
    assertThat(cache().load("a")).isNull();
  }

  private Path folder() {
    return home.resolve("kiln");
  }

  private BinaryCache cache() {
    return new BinaryCache(folder(), 400);
  }

  private List<Path> files() throws IOException {
    try (var files = Files.list(folder())) {
      return files.toList();
    }
  }
}
