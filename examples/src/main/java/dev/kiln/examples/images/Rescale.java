package dev.kiln.examples.images;

import dev.kiln.BufferedImages;
import dev.kiln.Device;
import dev.kiln.Image2D;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Sampler;
import dev.kiln.examples.files.PictureReader;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import dev.kiln.math.Float4;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A linear sampler interpolates in hardware, and normalised coordinates suit any two sizes. */
@About(
    name = "rescale",
    summary = "Resizes a 16-bit grey picture",
    unit = "pixels across",
    small = 41,
    normal = 800,
    most = 16_384)
public final class Rescale implements Example {
  @Option(
      names = {"-i", "--input"},
      paramLabel = "PICTURE",
      description = "A PNG or JPEG to resize. Colour becomes grey, and alpha is dropped.")
  @Nullable Path input;

  @Option(names = "--scale", description = "The new width over the old. The default is 2.5.")
  double scale = 2.5;

  /** To shrink, it takes the mean of several samples, so that no pixel is passed over. */
  @Kernel
  static void rescale(
      @Index int x, @Index int y, int samples, Sampler sampler, Image2D in, Image2D out) {
    float sum = 0;
    for (int row = 0; row < samples; row++) {
      for (int col = 0; col < samples; col++) {
        float across = (x + (col + 0.5f) / samples) / out.width();
        float down = (y + (row + 0.5f) / samples) / out.height();
        sum += in.sample(sampler, across, down).x();
      }
    }
    out.write(x, y, Float4.splat(sum / (samples * samples)));
  }

  @Override
  public void run(Run run) throws IOException {
    run.require(run.device().supportsImages(), "images");
    BufferedImage picture = input != null ? PictureReader.read(input) : ripples(run.size());
    int width = (int) Math.max(1, Math.rint(scale * picture.getWidth()));
    int height = (int) Math.max(1, Math.rint(scale * picture.getHeight()));
    if (Double.isNaN(scale) || scale < 0.01 || (long) width * height > 1 << 28) {
      throw new IllegalArgumentException(
          "--scale must be at least 0.01, and give at most 2^28 pixels.");
    }
    int samples = (int) Math.ceil(1 / scale);
    run.say(
        picture.getWidth()
            + " x "
            + picture.getHeight()
            + " to "
            + width
            + " x "
            + height
            + " pixels");

    BufferedImage result =
        run.time(
            "Kiln, with conversions and copies",
            () -> withKiln(run.device(), picture, width, height, samples));
    var pixels = new Pixels(picture);
    float[] greys = pixels.greys();
    float[] expected = new float[width * height];
    run.time(
        "Parallel Java",
        () ->
            Plain.parallelFor(
                expected.length,
                i ->
                    expected[i] =
                        mean(pixels, greys, i % width, i / width, width, height, samples)));

    // A GPU's sampler may keep only 8 bits of a point's place between two pixels.
    run.check()
        .close(
            "greys",
            new Pixels(result).greys(),
            expected,
            3.0 / 65_535 + steepest(pixels, greys) / 64);
    if (input == null) {
      run.save("rescale-input.png", picture);
    }
    run.save("rescale.png", result);
  }

  private static BufferedImage withKiln(
      Device device, BufferedImage picture, int width, int height, int samples) {
    Sampler smooth = Sampler.normalized(Sampler.Addressing.CLAMP_TO_EDGE, Sampler.Filter.LINEAR);
    try (Image2D in = BufferedImages.upload(device, picture, Image2D.Format.GRAY16);
        Image2D out = device.newImage(Image2D.Format.GRAY16, width, height)) {
      new RescaleLauncher(device).rescale(Range.of(width, height), samples, smooth, in, out);
      return BufferedImages.download(out);
    }
  }

  private static float mean(
      Pixels in, float[] greys, int x, int y, int width, int height, int samples) {
    double sum = 0;
    for (int row = 0; row < samples; row++) {
      for (int col = 0; col < samples; col++) {
        double u = (x * samples + col + 0.5) * in.width / (width * samples) - 0.5;
        double v = (y * samples + row + 0.5) * in.height / (height * samples) - 0.5;
        int left = (int) Math.floor(u);
        int top = (int) Math.floor(v);
        double upper =
            (left + 1 - u) * greys[in.clamped(left, top)]
                + (u - left) * greys[in.clamped(left + 1, top)];
        double lower =
            (left + 1 - u) * greys[in.clamped(left, top + 1)]
                + (u - left) * greys[in.clamped(left + 1, top + 1)];
        sum += (top + 1 - v) * upper + (v - top) * lower;
      }
    }
    return (float) (sum / (samples * samples));
  }

  /** The largest difference between neighbours. */
  private static double steepest(Pixels in, float[] greys) {
    double steepest = 0;
    for (int i = 0; i < greys.length; i++) {
      float right = greys[in.clamped(i % in.width + 1, i / in.width)];
      float below = greys[in.clamped(i % in.width, i / in.width + 1)];
      steepest =
          Math.max(steepest, Math.max(Math.abs(right - greys[i]), Math.abs(below - greys[i])));
    }
    return steepest;
  }

  /** Rings that spread from three drops. */
  private static BufferedImage ripples(int width) {
    var picture = new BufferedImage(width, (3 * width + 3) / 4, BufferedImage.TYPE_USHORT_GRAY);
    double[][] drops = {{0.3, 0.3}, {0.68, 0.24}, {0.56, 0.54}};
    for (int y = 0; y < picture.getHeight(); y++) {
      for (int x = 0; x < width; x++) {
        double level = 0;
        for (double[] drop : drops) {
          double distance = Math.hypot((double) x / width - drop[0], (double) y / width - drop[1]);
          level += Math.cos(130 * distance) * Math.exp(-4 * distance);
        }
        picture.getRaster().setSample(x, y, 0, (int) (32_767 * (1 + Math.tanh(level - 0.2))));
      }
    }
    return picture;
  }
}
