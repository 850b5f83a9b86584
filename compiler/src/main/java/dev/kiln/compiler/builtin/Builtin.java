package dev.kiln.compiler.builtin;

import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.List;

/**
 * A method with a device form. How a device computes it is in {@link Builtins}.
 *
 * @param ulps how far a result may be from Java's; 0 if it has the same bits
 * @param exception the class and the message of what Java may throw; empty if it never does
 * @param narrowed whether it stands for {@code (float) method(...)} on floats, which Java lacks
 */
public record Builtin(
    String owner,
    String name,
    List<Type> parameters,
    Type result,
    int ulps,
    String exception,
    boolean narrowed) {

  private static final String FAILS = "Fails";

  public boolean canThrow() {
    return !exception.isEmpty();
  }

  /** The test that says whether a call would throw. */
  public Builtin faultTest() {
    return new Builtin(owner, name + FAILS, parameters, Primitive.BOOLEAN, 0, "", false);
  }

  public boolean isFaultTest() {
    return name.endsWith(FAILS);
  }

  /** The name of the method that it calls, or whose call it tests. */
  public String method() {
    return isFaultTest() ? name.substring(0, name.length() - FAILS.length()) : name;
  }

  /** Whether it belongs to {@code StrictMath}, whose results no mode may change. */
  public boolean isStrict() {
    return owner.equals("java.lang.StrictMath");
  }

  /** Whether this is the given method of {@code Math}. */
  public boolean isMath(String method) {
    return owner.equals("java.lang.Math") && name.equals(method);
  }
}
