package dev.kiln.compiler.type;

import java.util.Locale;
import java.util.Optional;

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

  /** The marker for one of Kiln's classes. */
  public static Optional<Type> of(String className) {
    return Optional.ofNullable(
        switch (className.startsWith(KILN) ? className.substring(KILN.length()) : "") {
          case "Image2D" -> IMAGE;
          case "Sampler" -> SAMPLER;
          case "WorkItem" -> WORK_ITEM;
          case "Peers", "Subgroup" -> PEERS;
          default -> null;
        });
  }
}
