package dev.kiln.processor.site;

import java.util.List;

/** The calls of one class that may have a kernel of their own, and those kernels. */
public record Sites(List<Anchor> anchors, List<SiteKernel> kernels) {
  public static final Sites NONE = new Sites(List.of(), List.of());
}
