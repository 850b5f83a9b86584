package dev.kiln.tests.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.compiler.collision.TileMarks;
import dev.kiln.compiler.description.Description;
import dev.kiln.compiler.description.DescriptionReader;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Replanned;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.plan.Planner;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.tile.MatrixUnit;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** No device here has tensor cores, so this reads the plans for them, which the verifier checks. */
class TensorPlansTest {
  private static final String PRODUCT =
      """
      import dev.kiln.*;
      import dev.kiln.math.*;
      class Tiles {
        @Kernel static void k(@Index int x, @Index int y, int n, short[] a, short[] b, short[] c) {
          Tile sum = Tile.filled(128, 256, 0);
          for (int p = 0; p < n; p += 64) {
            sum = sum.addProduct(
                Tile.halves(a, n, n).load(128 * y, p, 128, 64),
                Tile.halves(b, n, n).load(p, 256 * x, 64, 256));
          }
          Tile.halves(c, n, n).store(128 * y, 256 * x, sum);
        }
      }""";

  private static final MatrixUnit AMPERE = new MatrixUnit(MatrixUnit.Kind.MMA, 98 << 10);
  private static final MatrixUnit HOPPER = new MatrixUnit(MatrixUnit.Kind.WGMMA, 226 << 10);

  private static final Pattern LOCAL = Pattern.compile("local (\\w+) \\w+\\[(\\d+)]");
  private static final Map<String, Integer> BYTES =
      Map.of("char", 1, "short", 2, "int", 4, "float", 4, "long", 8, "double", 8);

  private static List<KernelSpec> kernels(String name, String java) throws IOException {
    try (Compiled compiled = Javac.withKiln().compile(Source.of(name, java)).orThrow()) {
      Path path = compiled.folder().resolve("META-INF/kiln/" + name + ".kiln");
      return DescriptionReader.read(Files.readAllBytes(path), Description.class).kernels();
    }
  }

  private static String program(KernelSpec kernel, MatrixUnit unit) {
    var plan = Replanned.of("K", Planner.plan(kernel.lowered().orElseThrow(), unit), null);
    String program = plan.variants().list().get(0).program(plan.source().lines().toList());
    int local =
        LOCAL
            .matcher(program)
            .results()
            .mapToInt(found -> BYTES.get(found.group(1)) * Integer.parseInt(found.group(2)))
            .sum();
    assertThat(local).as("the local memory of " + kernel.name()).isBetween(0, unit.localBytes());
    return program;
  }

  @Test
  void aLoopOfProductsTakesEachUnitsInstructions() throws IOException {
    KernelSpec kernel = kernels("Tiles", PRODUCT).get(0);
    assertThat(program(kernel, HOPPER)).contains("wgmma.mma_async", "cp.async.bulk.tensor");
    assertThat(program(kernel, AMPERE)).contains("mma.sync", "cp.async").doesNotContain("wgmma");
    assertThat(program(kernel, MatrixUnit.NONE)).doesNotContain("mma.", "cp.async");
  }

  @Test
  void floatsAreNeverRoundedForTensorCores() throws IOException {
    String floats = PRODUCT.replace("short[]", "float[]").replace("halves", "floats");
    assertThat(program(kernels("Tiles", floats).get(0), HOPPER)).doesNotContain("mma.");
  }

  @Test
  void markedFactorsStillReachTensorCores() throws IOException {
    KernelSpec kernel = kernels("Tiles", PRODUCT).get(0);
    Site site = TileMarks.site(kernel.sites(), kernel.inputs().get(3));
    var launch = new KnownLaunch(Term::alwaysHolds, Set.of(1, 3), Map.of(1, site, 3, site), false);
    for (MatrixUnit unit : List.of(AMPERE, HOPPER)) {
      Plan plan = Planner.replan(kernel.lowered().orElseThrow(), launch, unit);
      assertThat(Replanned.of("K", plan, null).source()).contains("mma", "a_owners", "c_owners");
    }
  }

  @Test
  void everyCaseFitsEachUnit() throws IOException {
    String cases = Files.readString(Path.of("src/main/resources/cases/Tiles.java"));
    for (KernelSpec kernel : kernels("cases.Tiles", cases)) {
      for (MatrixUnit unit : List.of(AMPERE, HOPPER)) {
        assertThat(program(kernel, unit)).contains("kernel void");
      }
    }
  }
}
