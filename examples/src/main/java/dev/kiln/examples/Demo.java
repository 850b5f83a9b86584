package dev.kiln.examples;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.Range;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** Lists the devices, runs two kernels on the best one, and checks them against plain Java. */
public final class Demo {
  private static final int WIDTH = 1600;
  private static final int HEIGHT = 1200;
  private static final int MATRIX = 600;
  private static final int RUNS = 3;

  private final Device device;
  private final PrintStream out;

  Demo(Device device, PrintStream out) {
    this.device = device;
    this.out = out;
  }

  /** Takes the file for the picture, by default {@code mandelbrot.png}. */
  public static void main(String[] args) {
    if (args.length > 1 || (args.length == 1 && args[0].startsWith("-"))) {
      System.err.println("Usage: demo [IMAGE.png]. KILN_DEVICE chooses the device.");
      System.exit(2);
    }
    try {
      new Demo(Device.best(), System.out)
          .run(Path.of(args.length == 0 ? "mandelbrot.png" : args[0]));
    } catch (KilnException | IOException e) {
      System.err.println(e);
      System.exit(1);
    }
  }

  void run(Path picture) throws IOException {
    out.println("Devices (* runs the demo):");
    for (Device each : Device.all()) {
      String mark = each.equals(device) ? "*" : " ";
      out.printf(
          "  %s %s: %s, %d compute units%n", mark, each.type(), each.name(), each.computeUnits());
    }
    mandelbrot(picture);
    matrices();
  }

  private void mandelbrot(Path picture) throws IOException {
    out.printf("%nMandelbrot set, %d x %d%n", WIDTH, HEIGHT);
    int[] pixels = new int[WIDTH * HEIGHT];
    var launcher = new MandelbrotLauncher(device);
    timeKiln(() -> launcher.paint(Range.of(WIDTH, HEIGHT), WIDTH, HEIGHT, pixels));

    // A kernel stays a plain method.
    int[] expected = new int[WIDTH * HEIGHT];
    timeJava(WIDTH, HEIGHT, (x, y) -> Mandelbrot.paint(x, y, WIDTH, HEIGHT, expected));
    verify(Arrays.mismatch(pixels, expected));

    BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, WIDTH, HEIGHT, pixels, 0, WIDTH);
    try (OutputStream file = Files.newOutputStream(picture)) {
      ImageIO.write(image, "png", file);
    }
    out.println("  Wrote " + picture);
  }

  private void matrices() {
    int n = MATRIX;
    out.printf("%nMatrix product, %d x %d%n", n, n);
    Random random = new Random(1);
    float[] a = new float[n * n];
    float[] b = new float[n * n];
    for (int i = 0; i < n * n; i++) {
      a[i] = random.nextFloat();
      b[i] = random.nextFloat();
    }
    float[] c = new float[n * n];
    var launcher = new MatricesLauncher(device);
    timeKiln(() -> launcher.multiply(Range.of(n, n), n, a, b, c));

    float[] expected = new float[n * n];
    timeJava(n, n, (col, row) -> Matrices.multiply(col, row, n, a, b, expected));
    verify(Arrays.mismatch(c, expected));
  }

  private void timeKiln(Runnable launch) {
    time("Kiln, first call, with set-up", 1, launch);
    time("Kiln, with copies, best of " + RUNS, RUNS, launch);
  }

  private void timeJava(int width, int height, Body body) {
    time(
        "Parallel stream, best of " + RUNS,
        RUNS,
        () ->
            IntStream.range(0, height)
                .parallel()
                .forEach(
                    y -> {
                      for (int x = 0; x < width; x++) {
                        body.run(x, y);
                      }
                    }));
  }

  private void time(String label, int runs, Runnable work) {
    long best = Long.MAX_VALUE;
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      work.run();
      best = Math.min(best, System.nanoTime() - start);
    }
    out.printf(Locale.ROOT, "  %-32s%9.2f ms%n", label, best * 1e-6);
  }

  private void verify(int mismatch) {
    if (mismatch >= 0) {
      throw new IllegalStateException(device.name() + " and Java differ at element " + mismatch);
    }
    out.println("  The results are the same, bit for bit.");
  }

  private interface Body {
    void run(int x, int y);
  }
}
