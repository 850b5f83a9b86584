package dev.kiln.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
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

  @Test
  void ignoresAFolderOrAFileThatAGroupCanWrite() throws IOException {
    cache().store("a", BINARY);
    for (Path path : List.of(folder(), files().get(0))) {
      var before = Files.getPosixFilePermissions(path);
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxrwx---"));
      assertThat(cache().load("a")).isNull();
      Files.setPosixFilePermissions(path, before);
      assertThat(cache().load("a")).isEqualTo(BINARY);
    }
  }

  @Test
  void anyDamageAndTheFileOfAnotherKeyCostARebuild() throws IOException {
    cache().store("other", BINARY);
    byte[] foreign = Files.readAllBytes(files().get(0));
    Files.delete(files().get(0));
    cache().store("a", BINARY);
    Path file = files().get(0);
    byte[] sound = Files.readAllBytes(file);
    for (int i = 0; i < sound.length; i++) {
      byte[] flipped = sound.clone();
      flipped[i] ^= 1;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(sound, i), foreign)) {
        Files.write(file, damaged);
        assertThat(cache().load("a")).isNull();
      }
    }
    cache().store("a", BINARY);
    assertThat(cache().load("a")).isEqualTo(BINARY);
  }

  @Test
  void aBinaryPastTheLimitPushesNothingOutAndOtherFilesStay() throws IOException {
    cache().store("a", BINARY);
    Path notes = Files.write(folder().resolve("notes.txt"), new byte[1000]);
    cache().store("huge", new byte[1000]);
    cache().store("b", BINARY);

    assertThat(cache().load("a")).isEqualTo(BINARY);
    assertThat(notes).exists();
  }

  /** Instances share nothing but the folder, so each stands for a process. */
  @Test
  void writersThatRaceLeaveOnlyWholeFiles() throws Exception {
    var threads = Executors.newFixedThreadPool(4);
    List<Future<?>> writers = new ArrayList<>();
    for (byte value = 1; value <= 4; value++) {
      byte[] binary = new byte[100];
      Arrays.fill(binary, value);
      writers.add(
          threads.submit(
              () -> {
                for (int i = 0; i < 100; i++) {
                  cache().store("key" + i % 5, binary);
                  byte[] found = cache().load("key" + i % 5);
                  if (found != null) {
                    assertThat(found).hasSize(100).containsOnly(found[0]);
                  }
                }
              }));
    }
    threads.shutdown();
    for (Future<?> writer : writers) {
      writer.get();
    }
    assertThat(files()).hasSizeBetween(1, 3);
  }

  @Test
  void anImpossiblePathMeansNoCache() {
    System.setProperty("kiln.cache", "a\0b");
    try {
      assertThat(DiskCache.configured(false)).isNull();
    } finally {
      System.clearProperty("kiln.cache");
    }
  }

  private Path folder() {
    return home.resolve("kiln");
  }

  private DiskCache cache() {
    return new DiskCache(folder(), 400);
  }

  private List<Path> files() throws IOException {
    try (var files = Files.list(folder())) {
      return files.toList();
    }
  }
}
