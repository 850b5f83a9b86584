package dev.kiln.integration;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.maven.shared.invoker.DefaultInvocationRequest;
import org.apache.maven.shared.invoker.DefaultInvoker;
import org.apache.maven.shared.invoker.MavenInvocationException;

/** A copy of the projects in {@code src/it}, which Maven has built once on one JDK. */
record Projects(Jdk jdk, Path root, Run build) {
  static final Path SOURCES = Path.of("src", "it");

  private static final String PARENT =
      "<parent><groupId>example</groupId><artifactId>projects</artifactId><version>1</version></parent>";
  private static final Map<Jdk, Projects> BUILT = new HashMap<>();

  static synchronized Projects on(Jdk jdk) throws IOException, MavenInvocationException {
    if (!BUILT.containsKey(jdk)) {
      Path root = Folders.fresh("projects-" + jdk);
      lay(root);
      BUILT.put(
          jdk,
          new Projects(
              jdk,
              root,
              invoke(
                  jdk, root, "package", "dependency:copy-dependencies", "-DincludeScope=runtime")));
    }
    BUILT.get(jdk).build.succeeded();
    return BUILT.get(jdk);
  }

  static void copySources(Path root) throws IOException {
    Folders.copy(SOURCES, root);
    Folders.copy(root.resolve("client/src"), root.resolve("modular/src"));
  }

  private static void lay(Path root) throws IOException {
    copySources(root);
    // Otherwise Maven would climb to Kiln's own .mvn, whose options open up javac.
    Files.createDirectory(root.resolve(".mvn"));

    Page readme = Page.read("README.md");
    String snippet = readme.blocks("xml").get(0);
    writePom(root, "plain", "jar", snippet);
    writePom(root, "with-kiln", "pom", snippet);
    List<String> examples = readme.blocks("java");
    Page.save(examples.subList(0, 1), root.resolve("plain"));
    // Later examples may use the kernels library, or Commons Math.
    Page.save(examples.subList(1, examples.size()), root.resolve("client"));

    Page tutorial = Page.read("docs/tutorial.md");
    Folders.write(
        root.resolve("tutorial/pom.xml"),
        tutorial.blocks("xml").get(0).replace("</project>", PARENT + "</project>"));
    Page.save(tutorial.blocks("java"), root.resolve("tutorial"));
  }

  private static void writePom(Path root, String name, String packaging, String body)
      throws IOException {
    Folders.write(
        root.resolve(name).resolve("pom.xml"),
        """
        <project>
        <modelVersion>4.0.0</modelVersion>
        %s
        <artifactId>%s</artifactId>
        <packaging>%s</packaging>
        %s</project>
        """
            .formatted(PARENT, name, packaging, body));
  }

  Path resolve(String path) {
    return root.resolve(path);
  }

  Run maven(String... arguments) throws MavenInvocationException {
    return invoke(jdk, root, arguments);
  }

  /** Runs a class of a project, with the jars that Maven says it needs. */
  String run(String project, String main) throws IOException, InterruptedException {
    String path = Installed.path("target/classes", "target/test-classes", "target/dependency/*");
    return jdk.java(resolve(project), "-cp", path, main).succeeded();
  }

  private static Run invoke(Jdk jdk, Path root, String... arguments)
      throws MavenInvocationException {
    var lines = new ConcurrentLinkedQueue<String>();
    var request = new DefaultInvocationRequest();
    request
        .addArgs(List.of(arguments))
        .addArg("-Dkiln.version=" + Installed.VERSION)
        .setMavenHome(new File(System.getProperty("maven.home")))
        .setJavaHome(jdk.home().toFile())
        .setMavenOpts(String.join(" ", Jdk.QUICK))
        .setBaseDirectory(root.toFile())
        .setLocalRepositoryDirectory(Installed.REPOSITORY.toFile())
        // As global settings, they leave the user's own mirrors and proxies in force.
        .setGlobalSettingsFile(root.resolve("settings.xml").toFile())
        .addShellEnvironment("OUTER_REPOSITORY", Installed.OUTER.toUri().toString())
        .setBatchMode(true)
        .setNoTransferProgress(true)
        .setInputStream(InputStream.nullInputStream())
        .setOutputHandler(lines::add)
        .setErrorHandler(lines::add)
        .setTimeoutInSeconds(Run.MOST_SECONDS);
    int status = new DefaultInvoker().execute(request).getExitCode();
    return new Run(status, String.join("\n", lines));
  }
}
