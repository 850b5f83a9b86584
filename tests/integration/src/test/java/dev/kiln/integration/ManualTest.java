package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;

/** The code in the README and the tutorial builds with their own poms, and does what they say. */
class ManualTest {
  @OnEveryJdk
  void theReadmesExamplesRun(Jdk jdk) throws Exception {
    Projects projects = Projects.on(jdk);
    List<String> classes =
        Page.read("README.md").blocks("java").stream().map(Page::className).toList();
    assertThat(projects.run("plain", classes.get(0))).contains("[12.0, 24.0, 36.0]");
    for (String main : classes.subList(1, classes.size())) {
      assertThat(projects.run("client", main)).isNotBlank();
    }
  }

  @OnEveryJdk
  void theTutorialsCommandsPrintWhatItShows(Jdk jdk) throws Exception {
    Path project = Projects.on(jdk).resolve("tutorial");
    Page tutorial = Page.read("docs/tutorial.md");
    assertThat(tutorial.blocks("console")).isNotEmpty().hasSameSizeAs(tutorial.blocks("java"));
    for (String session : tutorial.blocks("console")) {
      List<String> lines = session.lines().toList();
      assertThat(lines.get(0)).startsWith("$ java ");
      String[] arguments = lines.get(0).substring("$ java ".length()).replace("'", "").split(" ");
      String output = jdk.java(project, arguments).succeeded();
      for (String line : lines.subList(1, lines.size())) {
        assertThat(output).containsPattern("(?m)^\\Q" + line.replace("…", "\\E.*\\Q") + "\\E$");
      }
    }
  }
}
