package dev.kiln.compiler.builtin;

import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.List;

/**
 * A library method with a device form.
 *
 * @param ulps how far a result may be from Java's; 0 if it has the same bits
 * @param code OpenCL C over the parameters {@code a} to {@code d}: an expression, or statements
 *     that end in a semicolon
 * @param fault when Java throws, as an OpenCL C condition; empty if it never does
 * @param exception the class and the message of what it then throws
 * @param narrowed whether it stands for {@code (float) method(...)} on floats, which Java lacks
 */
public record Builtin(
    String owner,
    String name,
    List<Type> parameters,
    Type result,
    int ulps,
    String code,
    String fault,
    String exception,
    boolean narrowed) {

  /** The test that says whether a call would throw. */
  public Builtin faultTest() {
    return new Builtin(
        owner, name + "Fails", parameters, Primitive.BOOLEAN, 0, fault, "", "", false);
  }

  /** Whether this is the given method of {@code Math}. */
  public boolean isMath(String method) {
    return owner.equals("java.lang.Math") && name.equals(method);
  }
}
