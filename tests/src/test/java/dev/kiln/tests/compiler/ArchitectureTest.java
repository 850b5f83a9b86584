package dev.kiln.tests.compiler;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String PHASE = "dev[.]kiln[.](compiler|processor)[.]";
  private static final List<String> LAYERS =
      Stream.of(
              ".math",
              ".runtime.pixel",
              "",
              ".spi",
              ".runtime.math",
              ".runtime.jdk",
              ".runtime.layout",
              ".runtime.objects",
              ".runtime.backend",
              ".runtime.tune",
              ".runtime.baseline",
              ".runtime.profile",
              ".runtime.order",
              ".runtime.memory",
              ".runtime.opencl",
              ".runtime.jtp",
              ".runtime.check",
              ".runtime.device",
              ".runtime.image",
              ".runtime.launch",
              ".runtime.chain",
              ".runtime.program",
              ".runtime.provider",
              ".aparapi")
          .map("dev.kiln"::concat)
          .toList();
  private static final JavaClasses KILN =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/dev/kiln/tests/"))
          .importPackages("dev.kiln");

  /** What each phase may import, beside the types and the diagnostics. */
  private static final Map<String, List<String>> IMPORTS =
      Map.ofEntries(
          Map.entry("type", List.of()),
          Map.entry("codec", List.of()),
          Map.entry("diagnostic", List.of()),
          Map.entry("aparapi", List.of("ir")),
          Map.entry("model", List.of("aparapi")),
          Map.entry("tree", List.of("codec", "description")),
          Map.entry("builtin", List.of()),
          Map.entry("classfile", List.of()),
          Map.entry("bytecode", List.of("classfile", "tree")),
          Map.entry("launcher", List.of("aparapi", "model")),
          Map.entry("source", List.of()),
          Map.entry("handwritten", List.of("model", "ir", "description", "source")),
          Map.entry("site", List.of("model", "tree")),
          Map.entry("front", List.of("aparapi", "model", "tree", "site")),
          Map.entry("ir", List.of("builtin", "codec")),
          Map.entry("pass", List.of("builtin", "ir", "merge")),
          Map.entry("lower", List.of("aparapi", "model", "tree", "builtin", "ir", "pass", "zero")),
          Map.entry("prove", List.of("builtin", "codec", "ir")),
          Map.entry("sync", List.of("ir")),
          Map.entry("collision", List.of("builtin", "ir", "merge", "prove")),
          Map.entry("zero", List.of("builtin", "ir")),
          Map.entry(
              "jvm",
              List.of(
                  "builtin",
                  "codec",
                  "ir",
                  "sync",
                  "description",
                  "zero",
                  "site",
                  "model",
                  "aparapi")),
          Map.entry("merge", List.of("builtin", "ir")),
          Map.entry("tile", List.of("builtin", "ir", "merge")),
          Map.entry(
              "plan",
              List.of("builtin", "ir", "merge", "prove", "sync", "zero", "collision", "tile")),
          Map.entry("adapt", List.of("builtin", "ir", "merge", "sync", "plan", "collision")),
          Map.entry("opencl", List.of("builtin", "ir", "plan")),
          Map.entry(
              "description",
              List.of(
                  "builtin",
                  "codec",
                  "ir",
                  "merge",
                  "prove",
                  "plan",
                  "opencl",
                  "collision",
                  "adapt",
                  "sync")));

  @Test
  void phasesImportOnlyEarlierOnes() {
    for (JavaClass type : KILN) {
      if (type.getPackageName().matches(PHASE + ".*")) {
        String phase = type.getPackageName().replaceFirst(PHASE, "");
        Set<String> used =
            type.getDirectDependenciesFromSelf().stream()
                .map(d -> d.getTargetClass().getBaseComponentType().getPackageName())
                .filter(name -> name.startsWith("dev.kiln"))
                .map(name -> name.replaceFirst(PHASE, ""))
                .filter(name -> !List.of(phase, "type", "diagnostic").contains(name))
                .collect(Collectors.toSet());
        assertThat(IMPORTS).containsKey(phase);
        assertThat(used).as(type.getName()).isSubsetOf(IMPORTS.get(phase));
      }
    }
  }

  @Test
  void thePhasesHaveNoCycles() {
    slices().matching("dev.kiln.processor.(*)..").should().beFreeOfCycles().check(KILN);
  }

  @Test
  void theRuntimesPackagesImportOnlyEarlierOnes() {
    for (JavaClass type : KILN) {
      if (!type.getPackageName().matches("dev[.]kiln[.](compiler|processor).*")) {
        assertThat(layer(type)).as("The layer of %s", type.getName()).isNotNegative();
        assertThat(type.getDirectDependenciesFromSelf())
            .filteredOn(use -> layer(use.getTargetClass().getBaseComponentType()) > layer(type))
            .isEmpty();
      }
    }
  }

  private static int layer(JavaClass type) {
    return LAYERS.indexOf(type.getPackageName());
  }

  @Test
  void eachLibraryStaysInItsPackage() {
    Map.of(
            "com.sun.source..",
            "dev.kiln.processor.front",
            "com.palantir.javapoet..",
            "dev.kiln.processor.launcher",
            "org.objectweb.asm..",
            "dev.kiln.processor.(jvm|bytecode)",
            "com.aparapi..",
            "dev.kiln.aparapi",
            "org.jocl..",
            "dev.kiln.runtime.opencl")
        .forEach(
            (library, home) ->
                noClasses()
                    .that()
                    .resideOutsideOfPackage(home)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(library)
                    .check(KILN));
  }

  /** The processor has Aparapi's names only as text, which imports do not show. */
  @Test
  void onePackageOnEachSideNamesAparapi() throws IOException {
    Set<String> packages = new HashSet<>();
    for (JavaClass type : KILN) {
      try (var in = type.getSource().orElseThrow().getUri().toURL().openStream()) {
        if (new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).contains("com.aparapi")) {
          packages.add(type.getPackageName());
        }
      }
    }
    assertThat(packages).containsOnly("dev.kiln.aparapi", "dev.kiln.processor.aparapi");
  }

  @Test
  void onlyBufferedImagesNeedsTheDesktopModule() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.kiln", "dev.kiln.math", "dev.kiln.spi", "dev.kiln.runtime..")
        .and()
        .haveNameNotMatching(".*\\.(BufferedImages|Rasters|RasterRows)")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.awt..")
        .check(KILN);
  }

  @Test
  void theRuntimeKnowsNothingOfTheProcessor() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.kiln.processor..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.kiln.processor..")
        .check(KILN);
  }
}
