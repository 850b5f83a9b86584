package dev.kiln.compiler.ir;

/** The target of a jump. Two are the same only if they are one object. */
public final class Label {
  private final String name;

  public Label(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }
}
