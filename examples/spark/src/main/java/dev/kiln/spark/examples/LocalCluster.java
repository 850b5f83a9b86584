package dev.kiln.spark.examples;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A standalone master and its workers, each a process that listens on loopback alone, and a session
 * on them. As on a real cluster, executors start with Spark's jars and are sent Kiln's.
 */
final class LocalCluster implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String LOGGING =
      """
      rootLogger.level = info
      rootLogger.appenderRef.console.ref = console
      appender.console.type = Console
      appender.console.name = console
      appender.console.target = SYSTEM_ERR
      """;

  private final Path home;
  private final List<Path> sparkJars = new ArrayList<>();
  private final List<Path> ownJars = new ArrayList<>();
  private final List<Process> daemons = new ArrayList<>();
  private @Nullable SparkSession session;

  LocalCluster() throws IOException {
    home = Files.createTempDirectory("kiln-spark");
  }

  /**
   * Starts the cluster, and waits for an executor on each worker.
   *
   * @param addresses the GPU that each worker offers
   * @param settings more of the session's
   */
  SparkSession start(List<String> addresses, Map<String, Object> settings) throws IOException {
    // A worker looks for this folder, but takes the jars from SPARK_DIST_CLASSPATH.
    Files.createDirectory(home.resolve("jars"));
    Files.writeString(home.resolve("log4j2.properties"), LOGGING);
    sortClassPath();
    int port = freePort();
    String url = "spark://" + HOST + ":" + port;
    daemon("master", "master.Master", List.of(), "--port", String.valueOf(port));
    // A worker that finds no master waits for up to 15 seconds before it tries again.
    await("the master", () -> log("master").contains("elected leader"));
    for (String address : addresses) {
      worker("worker" + daemons.size(), address, url);
    }
    SparkSession spark =
        SparkSession.builder()
            .master(url)
            .appName("Kiln")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", HOST)
            .config("spark.driver.bindAddress", HOST)
            .config(
                "spark.jars", ownJars.stream().map(j -> j.toUri().toString()).collect(joining(",")))
            .config("spark.executor.resource.gpu.amount", 1)
            .config("spark.task.resource.gpu.amount", 1)
            .config(settings)
            .getOrCreate();
    session = spark;
    // The driver is in this list too.
    await(
        "the executors",
        () -> spark.sparkContext().statusTracker().getExecutorInfos().length > addresses.size());
    return spark;
  }

  /** The master, the workers and their executors. */
  List<ProcessHandle> processes() {
    return daemons.stream()
        .flatMap(daemon -> Stream.concat(Stream.of(daemon.toHandle()), daemon.descendants()))
        .toList();
  }

  @Override
  public void close() throws IOException {
    List<ProcessHandle> processes = processes();
    try {
      if (session != null) {
        session.stop();
      }
    } finally {
      for (Process daemon : daemons) {
        daemon.getOutputStream().close();
      }
      processes.forEach(ProcessHandle::destroyForcibly);
      daemons.forEach(daemon -> daemon.onExit().join());
      try (Stream<Path> files = Files.walk(home)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private void sortClassPath() {
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry).toAbsolutePath();
      if (!entry.isEmpty() && Files.isDirectory(path)) {
        Path jar = home.resolve("classes" + ownJars.size() + ".jar");
        String[] create = {"-c", "-M", "-f", jar.toString(), "-C", entry, "."};
        if (ToolProvider.findFirst("jar").orElseThrow().run(System.err, System.err, create) != 0) {
          throw new IllegalStateException("Cannot make a jar of " + path);
        }
        ownJars.add(jar);
      } else if (Files.isRegularFile(path)) {
        boolean own = path.getFileName().toString().matches("(kiln-|jocl-|spark-examples).*");
        (own ? ownJars : sparkJars).add(path);
      }
    }
  }

  private void worker(String name, String address, String url) throws IOException {
    Path resources = home.resolve(name + ".json");
    Files.writeString(
        resources,
        """
        [{"id": {"componentName": "spark.worker", "resourceName": "gpu"}, "addresses": ["%s"]}]
        """
            .formatted(address));
    List<String> options =
        List.of(
            "-Dspark.worker.resource.gpu.amount=1", "-Dspark.worker.resourcesFile=" + resources);
    String folder = home.resolve(name).toString();
    daemon(name, "worker.Worker", options, "-c", "1", "-m", "2g", "-d", folder, url);
  }

  private void daemon(String name, String main, List<String> options, String... arguments)
      throws IOException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.add("-Dlog4j.configurationFile=" + home.resolve("log4j2.properties").toUri());
    // No setting turns off the status pages of a master or a worker; this makes them read-only.
    command.addAll(List.of("-Dspark.ui.killEnabled=false", "-Dspark.master.rest.enabled=false"));
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Daemon.class.getName(), "org.apache.spark.deploy." + main));
    command.addAll(List.of("--host", HOST, "--webui-port", "0"));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.redirectOutput(home.resolve(name + ".log").toFile());
    String jars = sparkJars.stream().map(Path::toString).collect(joining(File.pathSeparator));
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "SPARK_DIST_CLASSPATH",
                jars,
                "SPARK_HOME",
                home.toString(),
                "SPARK_LOCAL_DIRS",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                HOST,
                "SPARK_LOCAL_HOSTNAME",
                HOST));
    daemons.add(builder.start());
  }

  private void await(String what, BooleanSupplier ready) throws IOException {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(5);
    while (!ready.getAsBoolean()) {
      if (System.nanoTime() > deadline || !daemons.stream().allMatch(Process::isAlive)) {
        throw new IOException("Cannot start " + what + ":\n" + log("master") + log("worker1"));
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    }
  }

  private String log(String name) {
    try {
      return Files.readString(home.resolve(name + ".log"));
    } catch (IOException e) {
      return "";
    }
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
