package dev.kiln.compiler.type;

import java.util.List;

/** An enum, with its constants in order. */
public record EnumType(String javaName, List<String> constants) implements Type {
  @Override
  public Type stored() {
    return Primitive.INT;
  }

  @Override
  public int bytes() {
    return Integer.BYTES;
  }
}
