package dev.kiln.processor.tree;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Names a method, or as {@code <init>} a constructor.
 *
 * @param parameters the names of its erased parameter types
 */
public record MethodRef(String owner, String name, List<String> parameters) {

  /** The method of that signature in another class. */
  public MethodRef in(String otherOwner) {
    return new MethodRef(otherOwner, name, parameters);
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
