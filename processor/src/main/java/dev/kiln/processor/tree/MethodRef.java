package dev.kiln.processor.tree;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Names a method, or as {@code <init>} a constructor.
 *
 * @param unit the top-level class that holds it
 * @param parameters the names of its erased parameter types
 */
public record MethodRef(String unit, String owner, String name, List<String> parameters) {

  /** The method of that signature in another class. */
  public MethodRef in(String otherUnit, String otherOwner) {
    return new MethodRef(otherUnit, otherOwner, name, parameters);
  }

  /** Where an enum keeps a method's own body, if its constants override that. */
  public MethodRef bridged() {
    return new MethodRef(unit, owner, "super." + name, parameters);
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
