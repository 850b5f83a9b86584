package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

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
  void aShadedJarMayRelocateKilnAndTheKernels(Jdk jdk) throws Exception {
    Path project = Projects.on(jdk).resolve("shaded");
    String jar = "target/shaded-1.jar";
    assertClientRan(jdk.java(project, "-cp", jar, "hidden.app.Main").succeeded(), "peeked 42");
    // javac starts the plugin in the runtime by its old name.
    Folders.write(project.resolve("User.java"), "class User { hidden.dev.kiln.Range range; }");
    jdk.javac(project, "-cp", jar, "User.java").succeeded();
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
        .containsSubsequence(weighed, spectrum, weighed, spectrum)
        .doesNotContain("cannot defend");
  }
}
