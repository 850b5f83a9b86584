package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a build is set up wrongly, the message says what to do. */
class AdviceTest {
  private static final String CLASS_PATH = Installed.path("out", Installed.runtimePath());
  private static final String PROCESSOR = "--processor-path=" + Installed.processorPath();

  @TempDir Path folder;

  @BeforeEach
  void writeSources() throws IOException {
    Folders.copy(Projects.SOURCES.resolve("rebuilt/src/main/java/app"), folder);
    Files.createDirectory(folder.resolve("out"));
  }

  @OnEveryJdk
  void withoutTheProcessor(Jdk jdk) throws Exception {
    assertThat(compile(jdk, "Walk.java", "Zone.java").failed())
        .contains("Walk.java:6: error: [KILN029]", "Add dev.kiln:kiln-processor");
  }

  @OnEveryJdk
  void withProcessingOff(Jdk jdk) throws Exception {
    assertThat(compile(jdk, PROCESSOR, "-proc:none", "Walk.java", "Zone.java").failed())
        .contains("Walk.java:6: error: [KILN029]", "Remove -proc:none");
  }

  @Test
  void withProcessingOffAKernelIsPlainJavaUnlessItLeavesAnOldLauncher() throws Exception {
    Jdk jdk = Jdk.first();
    assertThat(compile(jdk, "-proc:none", "Old.java").succeeded()).isEmpty();
    compile(jdk, "--processor-module-path=" + Installed.processorPath(), "Old.java").succeeded();
    assertThat(compile(jdk, "-proc:none", "Old.java").failed()).contains("[KILN029]");
  }

  @Test
  void underEclipsesCompiler() throws Exception {
    // An IDE may run on a Java that has no javac in it.
    for (String modules : List.of("java.se,jdk.compiler", "java.se,jdk.zipfs")) {
      Run run =
          Jdk.first()
              .java(
                  folder,
                  "--limit-modules",
                  modules,
                  "-jar",
                  Installed.library("ecj"),
                  "-17",
                  "-d",
                  "out",
                  "-cp",
                  CLASS_PATH,
                  "-processorpath",
                  Installed.processorPath(),
                  "Walk.java",
                  "Zone.java");
      assertThat(run.failed())
          .contains("Walk.java (at line 5)", "[KILN029]", "Build this project with javac");
    }
  }

  @Test
  void withAStaleOrMissingResource() throws Exception {
    Jdk jdk = Jdk.first();
    Path description = folder.resolve("out/META-INF/kiln/app.Walk.kiln");
    compile(jdk, PROCESSOR, "Walk.java", "Zone.java").succeeded();
    byte[] old = Files.readAllBytes(description);

    // An IDE compiles only the helper's class, since its signatures are the same.
    Folders.replace(folder.resolve("Zone.java"), "v * 2", "v * 3");
    compile(jdk, PROCESSOR, "Zone.java").succeeded();
    assertThat(failureOfLaunch()).contains("app.Zone has changed", "Rebuild", "mvn clean");

    Folders.replace(folder.resolve("Walk.java"), "sum ", "total ");
    compile(jdk, PROCESSOR, "Walk.java").succeeded();
    Files.write(description, old);
    assertThat(failureOfLaunch()).contains("comes from another build", "Rebuild");

    Files.delete(description);
    assertThat(failureOfLaunch()).contains("app.Walk.kiln is missing", "package META-INF/kiln");
  }

  @Test
  void withoutTheNativeLibraryForThisMachine() throws Exception {
    String library =
        "dev/kiln/runtime/opencl/signals-linux-" + System.getProperty("os.arch") + ".so";
    Folders.write(
        folder.resolve("out").resolve(library), "$owner, and no library" + " ".repeat(99));
    assertThat(
            Jdk.first()
                .java(folder, "-cp", CLASS_PATH, "dev.kiln.runtime.device.DeviceReport")
                .succeeded())
        .contains("cannot defend the JVM's signal handlers", "POCL_SIGFPE_HANDLER=0", "libjsig.so");
  }

  @Test
  void theRuntimeJarFindsWhatItRequiresOrAsksForIt() throws Exception {
    Path home = Files.createDirectories(folder.resolve("a repository/dev/kiln/kiln-runtime/1"));
    String jar = Files.copy(Installed.jar("runtime"), home.resolve("kiln.jar")).toString();
    assertThat(Jdk.first().java(folder, "-jar", jar).failed())
        .contains("JOCL and kiln-compiler", "beside");

    Path sibling = Files.createDirectories(folder.resolve("a repository/dev/kiln/kiln-compiler/1"));
    Path compiler = Files.copy(Installed.jar("compiler"), sibling.resolve("kiln-compiler-1.jar"));

    Path own = Files.createDirectories(folder.resolve("a repository/org/jocl/jocl/2"));
    Path jocl = Files.copy(Path.of(Installed.library("jocl")), own.resolve("jocl-2.jar"));
    assertThat(Jdk.first().java(folder, "-jar", jar).succeeded()).contains("OpenCL", "extensions");

    Files.move(compiler, home.resolve("kiln-compiler-1.jar"));
    Files.move(jocl, home.resolve("jocl-2.jar"));
    assertThat(Jdk.first().java(folder, "-jar", jar).succeeded()).contains("OpenCL", "extensions");
  }

  private Run compile(Jdk jdk, String... arguments) throws Exception {
    var all = Stream.concat(Stream.of("-d", "out", "-cp", CLASS_PATH), Stream.of(arguments));
    return jdk.javac(folder, all.toArray(String[]::new));
  }

  private String failureOfLaunch() throws Exception {
    return Jdk.first().java(folder, "-cp", CLASS_PATH, "app.Walk").failed();
  }
}
