package dev.kiln.runtime.backend;

import dev.kiln.Platform;
import java.util.List;

/** The implementation of {@link Platform}. */
public record KilnPlatform(String name, String vendor, String version, List<String> extensions)
    implements Platform {
  @Override
  public String toString() {
    return name;
  }
}
