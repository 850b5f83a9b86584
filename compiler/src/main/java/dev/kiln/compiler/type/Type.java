package dev.kiln.compiler.type;

/** The type of a value in device code. */
public sealed interface Type permits Primitive, RecordType, EnumType, ArrayType, ClassType, Marker {
  /**
   * How the names of Kiln's classes start. Shading would rewrite a constant, but not the stored IR.
   */
  String KILN = String.join(".", "dev", "kiln", "");

  /** The name as Java's reflection writes it, such as {@code p.Outer$Inner[]}. */
  String javaName();

  /** The type that stands for it on a device: an enum is its ordinal. */
  default Type stored() {
    return this;
  }

  /** Whether it is a primitive, a record or an enum. */
  default boolean isValue() {
    return this instanceof Primitive || this instanceof RecordType || this instanceof EnumType;
  }

  /** Whether it is an image or a sampler, which only the host can provide. */
  default boolean isHandle() {
    return this == Marker.IMAGE || this == Marker.WRITTEN_IMAGE || this == Marker.SAMPLER;
  }

  /** The size of a value in device memory. */
  default int bytes() {
    throw new IllegalStateException(javaName() + " has no size");
  }

  default int alignment() {
    return bytes();
  }

  /** Whether it is that primitive or holds one. */
  default boolean contains(Primitive primitive) {
    return primitive.equals(this);
  }
}
