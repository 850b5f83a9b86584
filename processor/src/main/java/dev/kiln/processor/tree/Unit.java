package dev.kiln.processor.tree;

import java.util.Map;

/**
 * The translated methods of a top-level class.
 *
 * @param hash of its {@code @KernelCode}, without positions, so that a new comment changes nothing
 */
public record Unit(String name, String hash, Map<MethodRef, Method> methods) {
  /** A class without device code. */
  public static Unit empty(String name) {
    return new Unit(name, "", Map.of());
  }
}
