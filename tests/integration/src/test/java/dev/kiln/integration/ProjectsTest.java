package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;

/** Each kind of project builds under {@code -Xlint:all -Werror}, and its kernels run. */
class ProjectsTest {
  @OnEveryJdk
  void aLibraryServesAnotherJar(Jdk jdk) throws Exception {
    assertClientRan(Projects.on(jdk).run("client", "app.Main"), "peeked 42");
  }

  @OnEveryJdk
  void namedModulesNeedToOpenOnlyWhatOtherModulesRead(Jdk jdk) throws Exception {
    String path = Installed.path("target/modular-1.jar", "target/dependency");
    Run run =
        jdk.java(
            Projects.on(jdk).resolve("modular"),
            "--enable-native-access=dev.kiln,jocl",
            "-p",
            path,
            "-m",
            "app/app.Main");
    assertClientRan(run.succeeded(), "Add 'opens shapes.closed to dev.kiln;' to module shapes");
    assertThat(run.output()).doesNotContain("WARNING");
  }

  @OnEveryJdk
  void theManualsStepsLinkAnImage(Jdk jdk) throws Exception {
    Path modular = Projects.on(jdk).resolve("modular/target");
    Path folder = Folders.fresh("linked-" + jdk);
    Folders.copy(modular.resolve("dependency"), folder.resolve("mods"));
    Files.copy(modular.resolve("modular-1.jar"), folder.resolve("mods/app.jar"));
    Page builds = Page.read("docs/builds.md");
    Folders.write(folder.resolve("jocl/module-info.java"), builds.blocks("java").get(0));
    for (String line : builds.blocks("sh").get(0).lines().toList()) {
      jdk.command(folder, line).succeeded();
    }
    Run run = new Jdk(folder.resolve("image")).java(folder, "-m", "app/app.Main");
    assertClientRan(run.succeeded(), "Add 'opens shapes.closed to dev.kiln;' to module shapes");
  }

  @OnEveryJdk
  void aShadedJarMayRelocateKilnAndTheKernels(Jdk jdk) throws Exception {
    Path project = Projects.on(jdk).resolve("shaded");
    String jar = "target/shaded-1.jar";
    assertClientRan(jdk.java(project, "-cp", jar, "hidden.app.Main").succeeded(), "peeked 42");
    // javac starts the plugin in the runtime by its old name.
    Folders.write(project.resolve("User.java"), "class User { hidden.dev.kiln.Range range; }");
    jdk.javac(project, "-cp", jar, "User.java").succeeded();
  }

  @OnEveryJdk
  void jaCoCosAgentMayInstrumentTheKernels(Jdk jdk) throws Exception {
    String agent =
        "-javaagent:"
            + Installed.library("org.jacoco.agent")
            + "=output=none,includes=app.*:shapes.*:dev.kiln.runtime.chain.*";
    String path = Installed.path("target/classes", "target/dependency/*");
    assertClientRan(
        jdk.java(Projects.on(jdk).resolve("client"), agent, "-cp", path, "app.Main").succeeded(),
        "peeked 42");
  }

  @OnEveryJdk
  void testSourcesHaveKernels(Jdk jdk) throws Exception {
    Projects projects = Projects.on(jdk);
    assertThat(projects.run("test-sources", "app.Check")).contains("total 100");
    assertThat(projects.resolve("modular/target/surefire-reports/app.SquaresTest.txt"))
        .content()
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
  }

  @OnEveryJdk
  void kernelsUseWhatOtherProcessorsWrite(Jdk jdk) throws Exception {
    assertThat(Projects.on(jdk).run("other-processors", "app.Plot")).contains("[11, 13, 15]");
  }

  /** The client says everything twice: for OpenCL, and for JTP. */
  static void assertClientRan(String output, String peek) {
    String weighed = "weighed [-473, 452, 431, 420]";
    String spectrum = "spectrum 10.0 -2.0";
    assertThat(output)
        .contains(peek)
        .containsSubsequence(weighed, "looped 518.0", spectrum, weighed, "looped 518.0", spectrum)
        .doesNotContain("cannot defend");
  }
}
