package dev.kiln.compiler.ir;

import dev.kiln.compiler.codec.Stored;
import java.util.List;

/** The target of a jump. Two are the same only if they are one object. */
public final class Label implements Stored {
  private final String name;

  public Label(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  @Override
  public List<Object> parts() {
    return List.of(name);
  }
}
