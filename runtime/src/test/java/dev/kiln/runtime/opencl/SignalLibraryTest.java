package dev.kiln.runtime.opencl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignalLibraryTest {
  @ParameterizedTest
  @ValueSource(strings = {"amd64", "aarch64"})
  void theCommittedLibraryComesFromTheSourceAndNeedsNoCLibrary(String processor) throws Exception {
    byte[] source = Files.readAllBytes(Path.of("src/main/c/signals.c"));
    String hash = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(source));
    try (InputStream in =
        SignalLibrary.class.getResourceAsStream("signals-linux-" + processor + ".so")) {
      assertThat(new String(in.readAllBytes(), ISO_8859_1))
          .withFailMessage("Run scripts/native.sh")
          .contains("sha256:" + hash)
          .containsOnlyOnce("$owner")
          .doesNotContain("GLIBC", "libc.so");
    }
  }
}
