package dev.kiln.runtime.device;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds JOCL and the compiler for {@code java -jar}. A {@code Class-Path} in the manifest would do
 * that too, but javac warns in every build where such an entry is not there.
 */
final class RequiredJars {
  private RequiredJars() {}

  static boolean areOnClassPath() {
    ClassLoader loader = RequiredJars.class.getClassLoader();
    return loader.getResource("org/jocl/CL.class") != null
        && loader.getResource("dev/kiln/compiler/ir/Kernel.class") != null;
  }

  /**
   * Each jar is beside the runtime's, or else in the Maven repository that holds that. Empty unless
   * both are found.
   */
  static List<File> near(Path runtime) {
    File beside = runtime.resolveSibling(".").toFile();
    File jocls = runtime.resolveSibling("../../../../org/jocl/jocl").toFile();
    File compiler =
        runtime
            .resolveSibling("../../kiln-compiler/" + runtime.toFile().getParentFile().getName())
            .toFile();
    List<File> found =
        Stream.of(
                newest("jocl", Stream.of(beside)).or(() -> newest("jocl", children(jocls))),
                newest("kiln-compiler", Stream.of(beside, compiler)))
            .flatMap(Optional::stream)
            .toList();
    return found.size() == 2 ? found : List.of();
  }

  private static Optional<File> newest(String name, Stream<File> folders) {
    return folders
        .flatMap(RequiredJars::children)
        .filter(file -> file.getName().matches(name + "(-[0-9.]+(-SNAPSHOT)?)?\\.jar"))
        .max(Comparator.comparing(File::getName));
  }

  private static Stream<File> children(File folder) {
    return Stream.ofNullable(folder.listFiles()).flatMap(Arrays::stream);
  }
}
