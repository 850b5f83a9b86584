package dev.kiln.runtime.device;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds JOCL for {@code java -jar}. A {@code Class-Path} in the manifest would do that too, but
 * javac warns in every build where such an entry is not there.
 */
final class JoclJar {
  private JoclJar() {}

  static boolean isOnClassPath() {
    return JoclJar.class.getClassLoader().getResource("org/jocl/CL.class") != null;
  }

  /** The jar beside the runtime's, or else in the Maven repository that holds that. */
  static Optional<File> near(Path runtime) {
    File beside = runtime.resolveSibling(".").toFile();
    File versions = runtime.resolveSibling("../../../../org/jocl/jocl").toFile();
    return newest(Stream.of(beside)).or(() -> newest(children(versions)));
  }

  private static Optional<File> newest(Stream<File> folders) {
    return folders
        .flatMap(JoclJar::children)
        .filter(file -> file.getName().matches("jocl(-[0-9.]+)?\\.jar"))
        .max(Comparator.comparing(File::getName));
  }

  private static Stream<File> children(File folder) {
    return Stream.ofNullable(folder.listFiles()).flatMap(Arrays::stream);
  }
}
