package dev.kiln.spark.examples;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * Runs Spark's master or a worker until standard input ends. That happens when the parent dies,
 * however it dies, so no process is left behind.
 */
final class Daemon {
  private Daemon() {}

  /** Takes the name of a main class, then its arguments. */
  public static void main(String[] args) throws ReflectiveOperationException {
    var watcher = new Thread(Daemon::haltWithParent);
    watcher.setDaemon(true);
    watcher.start();
    Object rest = Arrays.copyOfRange(args, 1, args.length);
    Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
  }

  private static void haltWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.err.println("The parent is taken for dead: " + e);
    }
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(0);
  }
}
