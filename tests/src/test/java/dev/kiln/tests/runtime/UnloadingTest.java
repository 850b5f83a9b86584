package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kiln lies in a server's shared loader, and an application that used it first is undeployed. */
class UnloadingTest {
  private static final String APPLICATION =
      """
      package app;

      import dev.kiln.*;

      public class App implements Runnable {
        enum Side { LEFT, RIGHT }
        record Point(int x, Side side) {}
        static class Refusal extends RuntimeException { Refusal(String text) { super(text); } }
        static final ThreadLocal<Object> REQUEST = new InheritableThreadLocal<>();

        static final Point[] TABLE = {new Point(1, Side.LEFT), new Point(2, Side.RIGHT)};
        static final java.util.List<Object> NEVER_CLOSED = new java.util.ArrayList<>();

        @Buffer int[] counts = new int[4];
        @Buffer(Buffer.Kind.DEVICE_ONLY) int[] rows = {0, 1};
        @Buffer(Buffer.Kind.DEVICE_ONLY) Point[] hidden = new Point[4];

        @Kernel void hide(@Index int i) { hidden[i] = TABLE[0]; }
        @Kernel void count(@Index int i) { counts[i] += TABLE[rows[i % 2]].x(); }
        @Kernel static void make(@Index int i, Point[] a) { a[i] = new Point(i, Side.RIGHT); }
        @Kernel static void split(WorkItem item, int[] a) { item.barrier(); a[item.globalId(0)]++; }
        @Kernel static void refuse(@Index int i) { throw new Refusal("no"); }
        @Kernel static void threads(WorkItem item, Point[] a) {
          item.barrier();
          a[item.globalId(0)] = new Point(0, Side.LEFT);
        }

        public void run() {
          REQUEST.set(this);
          for (String name : new String[] {"opencl", "jtp", "check"}) {
            Device device = Device.select(name);
            var launcher = new AppLauncher(device, new App());
            Range four = Range.of(4).withGroup(2);
            launcher.make(Range.of(1 << 14), new Point[1 << 14]);
            launcher.split(four, new int[4]);
            launcher.threads(four, new Point[4]);
            try (Kept kept = launcher.resident()) {
              launcher.countAsync(four);
            }
            try (var points = device.allocate(Point[].class, 4); var gate = device.newUserEvent()) {
              Event held = launcher.makeAsync(four, points, gate);
              gate.complete();
              held.toCompletableFuture().join();
            }
            launcher.hide(four);
            // Nothing closes these, waits for the launches, or sees the fault.
            var points = device.allocate(Point[].class, 4);
            NEVER_CLOSED.addAll(java.util.List.of(points, launcher, device.newQueue()));
            launcher.makeAsync(four, points);
            Point[][] kept = new Point[2][4];
            NEVER_CLOSED.add(device.keep(kept, new int[1]));
            launcher.make(four, kept[0]);
            launcher.refuseAsync(four);
            try (var gate = device.newUserEvent()) {
              launcher.makeAsync(four, points, gate);
              gate.fail(new Refusal("never"));
            }
            var forgotten = device.newUserEvent();
            NEVER_CLOSED.add(forgotten);
            launcher.makeAsync(four, device.allocate(Point[].class, 4), forgotten);
            var queue = device.queue();
            queue.fillAsync(points, TABLE[0]);
            queue.downloadAsync(points, new Point[4]);
            queue.record(() -> launcher.makeAsync(four, points)).runAsync();
            if (name.equals("opencl")) {
              device.compile("kernel void k(int2 p) {}").kernel("k").runAsync(four, TABLE[0]);
            }
          }
          REQUEST.remove();
        }
      }
      """;

  static final class Server {
    private Server() {}

    public static void main(String[] args) throws Exception {
      Reference<ClassLoader> loader = deploy(Path.of(System.getProperty("application")));
      for (int i = 0; i < 200 && !loader.refersTo(null); i++) {
        System.gc();
        Thread.sleep(100);
      }
      System.out.println("Unloaded: " + loader.refersTo(null));
      for (String name : new String[] {"opencl", "jtp"}) {
        Device.select(name).queue().barrier().await();
      }
      System.out.println("Last launch: " + Device.jtp().lastLaunch().isPresent());
    }

    private static Reference<ClassLoader> deploy(Path classes) throws Exception {
      Thread thread = Thread.currentThread();
      ClassLoader shared = thread.getContextClassLoader();
      try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, shared)) {
        thread.setContextClassLoader(loader);
        loader.loadClass("app.App").asSubclass(Runnable.class).getConstructor().newInstance().run();
        return new WeakReference<>(loader);
      } finally {
        thread.setContextClassLoader(shared);
      }
    }
  }

  @Test
  void itsClassLoaderIsFreed(@TempDir Path folder) throws Exception {
    try (Compiled app = Javac.withKiln().compile(Source.of("app.App", APPLICATION)).orThrow()) {
      String where = "-Dapplication=" + app.folder();
      assertThat(NewJvm.run(Server.class, folder, Map.of(), where, "-Dkiln.profile=true"))
          .contains("Unloaded: true", "Last launch: true")
          .contains("App.refuse had a fault, and its class has since been unloaded");
    }
  }
}
