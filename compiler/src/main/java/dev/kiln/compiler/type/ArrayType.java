package dev.kiln.compiler.type;

/** An array of values or of arrays. */
public record ArrayType(Type element) implements Type {
  @Override
  public String javaName() {
    return element.javaName() + "[]";
  }

  public int dimensions() {
    return element instanceof ArrayType inner ? inner.dimensions() + 1 : 1;
  }

  /** The element type of the innermost arrays. */
  public Type leaf() {
    return element instanceof ArrayType inner ? inner.leaf() : element;
  }
}
