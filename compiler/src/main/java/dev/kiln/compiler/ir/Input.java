package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.Type;
import java.util.List;

/**
 * A value from the host.
 *
 * @param origin the words that say in the description where it comes from
 * @param flag the description's word for a constant or device-only buffer, or empty
 */
public record Input(
    int number, String name, Type type, Kind kind, List<String> origin, String flag) {

  /** How it reaches the device. */
  public enum Kind {
    VALUE,
    SPECIAL,
    LOCAL,
    ARRAY
  }
}
