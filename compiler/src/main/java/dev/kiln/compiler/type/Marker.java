package dev.kiln.compiler.type;

import java.util.Locale;

/** Types that exist only while a kernel is compiled. */
public enum Marker implements Type {
  VOID,

  WORK_ITEM,
  /** A subgroup, or the peers of a work-item that may be one. */
  PEERS,
  /** An image. In the IR, one that the kernel reads. */
  IMAGE,
  /** Only in the IR: an image that the kernel writes. */
  WRITTEN_IMAGE,
  SAMPLER;

  @Override
  public String javaName() {
    return switch (this) {
      case IMAGE, WRITTEN_IMAGE -> KILN + "Image2D";
      case SAMPLER -> KILN + "Sampler";
      default -> name().toLowerCase(Locale.ROOT);
    };
  }
}
