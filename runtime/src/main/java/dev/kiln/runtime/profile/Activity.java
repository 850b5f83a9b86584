package dev.kiln.runtime.profile;

import org.jspecify.annotations.Nullable;

/**
 * A launch or a copy.
 *
 * @param name a kernel's name, or a kind of copy
 * @param kernel the launch that a copy serves, if any
 * @param variant null for a copy
 * @param queue 0 for work on the calling thread
 */
record Activity(
    String device,
    String name,
    @Nullable String kernel,
    @Nullable String variant,
    long bytes,
    int queue) {
  boolean isLaunch() {
    return variant != null;
  }
}
