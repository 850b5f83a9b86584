package dev.kiln;

import java.util.Objects;

/**
 * How a kernel {@linkplain Image2D#sample samples} an image. A kernel gets one as an argument or
 * from a field.
 *
 * @param addressing what lies outside the image
 * @param filter what lies between the centres of pixels
 * @param normalized whether coordinates run from 0 to 1 across the image, instead of counting
 *     pixels
 */
public record Sampler(Addressing addressing, Filter filter, boolean normalized) {
  /** What lies outside an image. */
  public enum Addressing {
    /** The nearest pixel of the edge. */
    CLAMP_TO_EDGE,
    /** Zeros. For a grey image, alpha stays 1. */
    CLAMP_TO_BORDER,
    /** The image again. It needs normalised coordinates. */
    REPEAT,
    /** The image again, mirrored at each edge. It needs normalised coordinates. */
    MIRRORED_REPEAT
  }

  /** What lies between the centres of pixels. */
  public enum Filter {
    /** The pixel that holds the point. */
    NEAREST,
    /** The four pixels around the point, weighted by their nearness. */
    LINEAR
  }

  /**
   * Makes one.
   *
   * @throws IllegalArgumentException if it repeats without normalised coordinates, which OpenCL
   *     leaves undefined
   */
  public Sampler {
    Objects.requireNonNull(addressing, "addressing is null");
    Objects.requireNonNull(filter, "filter is null");
    if (!normalized
        && (addressing == Addressing.REPEAT || addressing == Addressing.MIRRORED_REPEAT)) {
      throw new IllegalArgumentException(
          addressing + " needs normalised coordinates. Use Sampler.normalized(...).");
    }
  }

  /** One whose coordinates count pixels. The centre of the first pixel is (0.5, 0.5). */
  public static Sampler pixels(Addressing addressing, Filter filter) {
    return new Sampler(addressing, filter, false);
  }

  /** One whose coordinates run from 0 to 1 across the image. */
  public static Sampler normalized(Addressing addressing, Filter filter) {
    return new Sampler(addressing, filter, true);
  }
}
