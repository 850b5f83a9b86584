package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is published. */
class JarsTest {
  @Test
  void theJarsThatAProgramNeedsStaySmall() throws Exception {
    File[] jars = Projects.on(Jdk.first()).resolve("plain/target/dependency").toFile().listFiles();
    assertThat(jars)
        .extracting(jar -> jar.getName().replaceAll("-[0-9].*", ""))
        .containsExactlyInAnyOrder("kiln-runtime", "kiln-compiler", "jocl");
    assertThat(Arrays.stream(jars).mapToLong(File::length).sum()).isLessThan(3_300_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"runtime", "kernels", "processor"})
  void sourcesAreCompleteAndJavadocCoversWhatIsExported(String module) throws IOException {
    ModuleDescriptor descriptor =
        ModuleFinder.of(Installed.jar(module)).findAll().iterator().next().descriptor();
    String name = descriptor.name();
    assertThat(name).startsWith("dev.kiln");
    assertThat(packages(entries(module, "-sources"), ".java", ""))
        .containsAll(descriptor.packages());
    assertThat(packages(entries(module, "-javadoc"), "package-summary.html", name + "/"))
        .isEqualTo(
            descriptor.exports().stream()
                .map(ModuleDescriptor.Exports::source)
                .collect(Collectors.toSet()));
  }

  /** {@code scripts/reproducible.sh} compares two whole builds. */
  @ParameterizedTest
  @ValueSource(strings = {"runtime", "kernels", "processor"})
  void noJarHoldsTheTimeOfItsBuild(String module) throws IOException {
    for (String classifier : List.of("", "-sources", "-javadoc")) {
      assertThat(entries(module, classifier))
          .extracting(ZipEntry::getTimeLocal)
          .containsOnly(LocalDateTime.of(2026, 1, 1, 0, 0));
    }
  }

  private static List<ZipEntry> entries(String module, String classifier) throws IOException {
    String name = "kiln-" + module + "-" + Installed.VERSION + classifier + ".jar";
    try (var jar = new ZipFile(Path.of("../..", module, "target", name).toFile())) {
      return jar.stream().<ZipEntry>map(entry -> entry).toList();
    }
  }

  private static Set<String> packages(List<ZipEntry> entries, String ending, String root) {
    return entries.stream()
        .map(ZipEntry::getName)
        .filter(name -> name.endsWith(ending) && name.contains("/"))
        .map(name -> name.substring(0, name.lastIndexOf('/')).replace(root, "").replace('/', '.'))
        .collect(Collectors.toSet());
  }
}
