package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;

/** Maven's builds without {@code clean}, after edits. */
class RebuildTest {
  @OnEveryJdk
  void eachBuildFollowsTheSources(Jdk jdk) throws Exception {
    Projects projects = Projects.on(jdk);
    Path sources = projects.resolve("rebuilt/src/main/java/app");
    Path helper = sources.resolve("Zone.java");
    assertThat(projects.run("rebuilt", "app.Walk")).contains("sum 12");

    Folders.replace(helper, "v * 2", "v * 3");
    Folders.replace(sources.resolve("Count.java"), "* 10", "* 11");
    projects.maven("-pl", "rebuilt", "compile").succeeded();
    assertThat(projects.run("rebuilt", "app.Walk")).contains("sum 18");
    assertThat(projects.run("rebuilt", "app.Count")).contains("count 66");

    // This error shows only once both classes are linked. If javac had written every class file by
    // then, the next build would find nothing to do, and succeed.
    String refused = "(int) System.nanoTime()";
    Folders.replace(helper, "v * 3", refused);
    Folders.copy(sources, projects.resolve("broken/src/main/java/app"));
    for (int build = 0; build < 2; build++) {
      assertThat(projects.maven("--fail-at-end", "-pl", "rebuilt,broken", "compile").failed())
          .containsPattern("rebuilt.*[.]java:.*KILN[0-9]+")
          .containsPattern("broken.*[.]java:.*KILN[0-9]+");
    }

    Folders.replace(helper, refused, "v * 4");
    projects.maven("-pl", "rebuilt", "compile").succeeded();
    Path oldLauncher = projects.resolve("rebuilt/target/classes/app/OldLauncher.class");
    assertThat(oldLauncher).exists();

    Files.delete(sources.resolve("Old.java"));
    projects.maven("-pl", "rebuilt", "compile").succeeded();
    assertThat(oldLauncher).doesNotExist();
    assertThat(projects.run("rebuilt", "app.Walk")).contains("sum 24");
  }
}
