package dev.kiln.processor.tree;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Names a method, or as {@code <init>} a constructor.
 *
 * @param parameters the names of its erased parameter types
 */
public record MethodRef(String owner, String name, List<String> parameters) {
  public static final String FIELD = "<field>";

  /** The method of that signature in another class. */
  public MethodRef in(String otherOwner) {
    return new MethodRef(otherOwner, name, parameters);
  }

  /** The method that makes the lambda of a {@code static final} field again, if it holds one. */
  public static MethodRef ofField(String owner, String field) {
    return new MethodRef(owner, FIELD + field, List.of());
  }

  /** Such as {@code Math.max(int, int)}. */
  public String display() {
    String type = simple(owner);
    return (name.equals("<init>") ? "new " + type : type + "." + name)
        + parameters.stream().map(MethodRef::simple).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String simple(String binaryName) {
    return binaryName.substring(binaryName.lastIndexOf('.') + 1).replace('$', '.');
  }
}
