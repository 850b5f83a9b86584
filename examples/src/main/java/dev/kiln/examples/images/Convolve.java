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
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import dev.kiln.math.Float4;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The sampler says what lies beyond the picture's edge, so the kernel needs no special cases. */
@About(
    name = "convolve",
    summary = "Filters a picture through a sampler",
    unit = "pixels across",
    small = 61,
    normal = 1600,
    most = 16_384)
public final class Convolve implements Example {
  @Option(
      names = {"-i", "--input"},
      paramLabel = "PICTURE",
      description = "A PNG or JPEG to filter.")
  @Nullable Path input;

  @Option(names = "--effect", description = "blur, sharpen, edges, or the default, emboss.")
  Effect effect = Effect.EMBOSS;

  /** Alpha is kept. A clear neighbour counts as the centre, so that its colour stays hidden. */
  @Kernel
  static void convolve(
      @Index int x, @Index int y, Sampler sampler, float[] weights, Image2D in, Image2D out) {
    Float4 centre = in.read(x, y);
    Float4 sum = Float4.splat(0);
    for (int row = 0; row < Effect.SIDE; row++) {
      for (int col = 0; col < Effect.SIDE; col++) {
        Float4 near =
            in.sample(sampler, x + col - Effect.RADIUS + 0.5f, y + row - Effect.RADIUS + 0.5f);
        sum = sum.add(centre.mix(near, near.w()).mul(weights[row * Effect.SIDE + col]));
      }
    }
    out.write(x, y, sum.with(3, centre.w()));
  }

  @Override
  public void run(Run run) throws IOException {
    run.require(run.device().supportsImages(), "images");
    BufferedImage picture = input != null ? PictureReader.read(input) : confetti(run.size());
    float[] weights = effect.weights();
    run.say(
        picture.getWidth()
            + " x "
            + picture.getHeight()
            + " pixels, "
            + weights.length
            + " weights");

    BufferedImage result =
        run.time(
            "Kiln, with conversions and copies", () -> withKiln(run.device(), picture, weights));
    var pixels = new Pixels(picture);
    float[] expected = run.time("Parallel Java", () -> withJava(pixels, weights));
    run.check().close("channels", new Pixels(result).rgba, expected, 0.7 / 255);

    if (input == null) {
      run.save("convolve-input.png", picture);
    }
    run.save("convolve.png", result);
  }

  private static BufferedImage withKiln(Device device, BufferedImage picture, float[] weights) {
    boolean eightBits = picture.getColorModel().getComponentSize(0) == 8;
    Image2D.Format format = eightBits ? Image2D.Format.RGBA8 : Image2D.Format.RGBA16;
    Sampler edges = Sampler.pixels(Sampler.Addressing.CLAMP_TO_EDGE, Sampler.Filter.NEAREST);
    try (Image2D in = BufferedImages.upload(device, picture, format);
        Image2D out = device.newImage(format, in.width(), in.height())) {
      new ConvolveLauncher(device)
          .convolve(Range.of(in.width(), in.height()), edges, weights, in, out);
      return BufferedImages.download(out);
    }
  }

  private static float[] withJava(Pixels in, float[] weights) {
    float[] from = in.rgba;
    float[] to = from.clone();
    Plain.parallelFor(
        in.width * in.height,
        i -> {
          int left = i % in.width - Effect.RADIUS;
          int top = i / in.width - Effect.RADIUS;
          float red = 0;
          float green = 0;
          float blue = 0;
          float hidden = 0;
          for (int row = 0; row < Effect.SIDE; row++) {
            for (int col = 0; col < Effect.SIDE; col++) {
              int near = 4 * in.clamped(left + col, top + row);
              float weight = weights[row * Effect.SIDE + col];
              float seen = weight * from[near + 3];
              red += seen * from[near];
              green += seen * from[near + 1];
              blue += seen * from[near + 2];
              hidden += weight - seen;
            }
          }
          to[4 * i] = Math.min(Math.max(red + hidden * from[4 * i], 0), 1);
          to[4 * i + 1] = Math.min(Math.max(green + hidden * from[4 * i + 1], 0), 1);
          to[4 * i + 2] = Math.min(Math.max(blue + hidden * from[4 * i + 2], 0), 1);
        });
    return to;
  }

  private static BufferedImage confetti(int width) {
    int height = (3 * width + 3) / 4;
    var canvas = new Canvas(width, height, (x, y) -> 0x3C4A6B);
    var random = new SplittableRandom(1);
    for (int i = 0; i < 500; i++) {
      double across = random.nextDouble();
      double radius = width * (0.006 + 0.05 * Math.pow(random.nextDouble(), 3));
      int colour = Palette.DUSK.at(0.1 + 0.6 * across + random.nextDouble(0.2));
      canvas.dot(across * width, random.nextDouble(height), radius, colour, 0.8);
    }
    return canvas.image();
  }
}
