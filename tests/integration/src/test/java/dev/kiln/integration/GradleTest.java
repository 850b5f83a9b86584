package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's Gradle snippets, on the sources of the Maven projects. */
@Tag("gradle")
class GradleTest {
  private static final String CLIENT =
      """
      dependencies {
        implementation(project(":library"))
        implementation("dev.kiln:kiln-kernels:%s")
      }
      """
          .formatted(Installed.VERSION);
  private static final String RUN =
      """
      tasks.register<JavaExec>("run") {
        classpath = files(tasks.jar, configurations.runtimeClasspath)
        mainModule = "app"
        mainClass = "app.Main"
      }
      """;
  private static final String EVERY_PROJECT =
      """
      tasks.compileJava { options.compilerArgs.addAll(listOf("-Xlint:all", "-Werror")) }
      tasks.register<Sync>("gather") {
        from(tasks.jar, configurations.runtimeClasspath)
        into("build/all")
      }
      """;

  private final Jdk jdk = Jdk.first();
  private Path root;

  @BeforeEach
  void writeProjects() throws Exception {
    root = Folders.fresh("gradle-projects");
    Projects.copySources(root);
    List<String> snippets = Page.read("docs/builds.md").blocks("kotlin");
    String modules = snippets.get(1);
    Folders.write(
        root.resolve("settings.gradle.kts"),
        "include(\"library\", \"client\", \"modular\", \"test-sources\", \"rebuilt\")");
    script("library", snippets.get(0) + modules);
    script("client", snippets.get(0) + CLIENT);
    script("modular", snippets.get(0) + modules + CLIENT + RUN);
    script("test-sources", snippets.get(0));
    script("rebuilt", snippets.get(0));
  }

  @AfterEach
  void stopTheDaemon() throws Exception {
    gradle("--stop").succeeded();
  }

  @Test
  void projectsBuildAndFollowTheirEdits() throws Exception {
    ProjectsTest.assertClientRan(
        gradle("gather", ":test-sources:testClasses", ":modular:run").succeeded(), "peeked 42");
    ProjectsTest.assertClientRan(run("client", "app.Main"), "peeked 42");
    ProjectsTest.assertClientRan(
        jdk.java(root, "-p", "modular/build/all", "-m", "app/app.Main").succeeded(), "opens");
    assertThat(run("test-sources", "app.Check")).contains("total 100");
    assertThat(gradle(":rebuilt:compileJava").succeeded()).contains("compileJava UP-TO-DATE");

    Path helper = root.resolve("rebuilt/src/main/java/app/Zone.java");
    Folders.replace(helper, "v * 2", "v * 3");
    Folders.replace(helper.resolveSibling("Count.java"), "* 10", "* 11");
    Folders.replace(
        root.resolve("library/src/main/java/shapes/closed/Secrets.java"), "[i]", "[i] + 1");
    Folders.replace(
        root.resolve("library/src/main/java/shapes/Maps.java"), "2 * value", "3 * value");
    gradle("gather").succeeded();
    assertThat(run("rebuilt", "app.Walk")).contains("sum 18");
    assertThat(run("rebuilt", "app.Count")).contains("count 66");
    assertThat(run("client", "app.Main"))
        .containsSubsequence("peeked 43", "looped 827.0", "peeked 43", "looped 827.0");

    Folders.replace(
        root.resolve("client/src/main/java/app/Main.java"), "value - bias", "value + bias");
    gradle(":client:gather").succeeded();
    assertThat(run("client", "app.Main")).containsSubsequence("looped 1027.0", "looped 1027.0");

    Path classes = root.resolve("rebuilt/build/classes/java/main");
    assertThat(classes.resolve("app/OldLauncher.class")).exists();
    Files.delete(helper.resolveSibling("Old.java"));
    gradle(":rebuilt:gather").succeeded();
    assertThat(classes.resolve("app/OldLauncher.class")).doesNotExist();

    Folders.replace(helper, "v * 3", "(int) System.nanoTime()");
    for (int build = 0; build < 2; build++) {
      assertThat(gradle(":rebuilt:gather").failed()).containsPattern("[.]java:.*KILN[0-9]+");
    }
  }

  private void script(String project, String text) throws Exception {
    Folders.write(root.resolve(project).resolve("build.gradle.kts"), text + EVERY_PROJECT);
  }

  private String run(String project, String main) throws Exception {
    String path = Installed.path("build/all/*", "build/classes/java/test");
    return jdk.java(root.resolve(project), "-cp", path, main).succeeded();
  }

  /** With a home of its own, so that stopping its daemon stops no other. */
  private Run gradle(String... arguments) throws Exception {
    var command =
        new ArrayList<>(
            List.of(
                "gradle",
                "--console=plain",
                "--gradle-user-home=" + root.resolveSibling("gradle-home"),
                "-Dorg.gradle.jvmargs=" + String.join(" ", Jdk.QUICK),
                "-Dmaven.repo.local=" + Installed.REPOSITORY));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(root.toFile());
    builder.environment().put("JAVA_HOME", jdk.home().toString());
    return Run.of(builder);
  }
}
