package dev.kiln.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * If javac has written every class file by the time it reports an error, Maven's next build finds
 * nothing to do and succeeds. So the processor must report before the last class is written.
 */
class MavenRebuildTest {
  /** The parent fixes the plugins' versions, which are then sure to be available offline. */
  private static final String POM =
      """
      <project xmlns="http://maven.apache.org/POM/4.0.0">
        <modelVersion>4.0.0</modelVersion>
        <parent>
          <groupId>dev.kiln</groupId>
          <artifactId>kiln-parent</artifactId>
          <version>%s</version>
          <relativePath>%s</relativePath>
        </parent>
        <artifactId>user</artifactId>
        <dependencies>
          <dependency>
            <groupId>local</groupId>
            <artifactId>kiln</artifactId>
            <version>1</version>
            <scope>system</scope>
            <systemPath>%s</systemPath>
          </dependency>
        </dependencies>
        <build><plugins><plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <configuration>
            <compilerArgs><arg>-processorpath</arg><arg>%s</arg></compilerArgs>
          </configuration>
        </plugin></plugins></build>
      </project>
      """;

  @TempDir Path project;

  @Test
  void aFailedBuildStaysFailed() throws Exception {
    writePom();
    write(
        "Walk",
        """
        class Walk {
          @Kernel static void run(@Index int i, int[] out) { out[i] = Zone.depth(i); }
        }""");
    // The error shows only once both classes are linked.
    String recursive =
        """
        @KernelCode class Zone {
          static int depth(int v) { return v == 0 ? 0 : 1 + depth(v / 2); }
        }""";

    write("Zone", recursive);
    assertFailsTwice();

    write("Zone", "@KernelCode class Zone { static int depth(int v) { return v / 2; } }");
    Child repaired = compile();
    assertThat(repaired.status()).as(repaired.output()).isZero();
    assertThat(project.resolve("target/classes/META-INF/kiln/user.Walk.cl"))
        .content()
        .contains("kernel void");

    write("Zone", recursive);
    assertFailsTwice();
  }

  private void assertFailsTwice() throws Exception {
    for (int build = 0; build < 2; build++) {
      Child child = compile();
      assertThat(child.output()).containsPattern("\\.java:\\[\\d+,\\d+].*\\[KILN\\d+]");
      assertThat(child.status()).isNotZero();
    }
  }

  private void writePom() throws Exception {
    Path runtime =
        Path.of(dev.kiln.Kernel.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    if (Files.isDirectory(runtime)) {
      // A system dependency has to be a file.
      Path jar = project.resolve("runtime.jar");
      var tool = java.util.spi.ToolProvider.findFirst("jar").orElseThrow();
      assertThat(
              tool.run(System.out, System.err, "cf", jar.toString(), "-C", runtime.toString(), "."))
          .isZero();
      runtime = jar;
    }
    Path parent = project.toRealPath().relativize(Path.of("..", "pom.xml").toRealPath());
    Files.writeString(
        project.resolve("pom.xml"),
        POM.formatted(
            System.getProperty("kiln.version"),
            parent,
            runtime,
            System.getProperty("java.class.path")));
  }

  private void write(String name, String text) throws IOException {
    Path folder = Files.createDirectories(project.resolve("src/main/java/user"));
    Files.writeString(folder.resolve(name + ".java"), "package user;\nimport dev.kiln.*;\n" + text);
  }

  private Child compile() throws Exception {
    String maven = Path.of(System.getProperty("maven.home"), "bin", "mvn").toString();
    String repository = "-Dmaven.repo.local=" + System.getProperty("maven.repository");
    var builder = new ProcessBuilder(maven, "-o", "-B", "-q", "-Dquick", repository, "compile");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    return Child.run(builder.directory(project.toFile()));
  }
}
