package dev.kiln.compiler.type;

/**
 * Any other class or interface, erased. No device has its values: lowering takes objects apart into
 * their fields.
 */
public record ClassType(String javaName) implements Type {
  public static final ClassType OBJECT = new ClassType("java.lang.Object");
  public static final ClassType STRING = new ClassType("java.lang.String");
}
