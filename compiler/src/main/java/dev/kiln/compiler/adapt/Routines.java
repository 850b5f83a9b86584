package dev.kiln.compiler.adapt;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The runtime's arithmetic as IR. The runtime's own build stores it. */
public record Routines(Map<String, Helper> helpers) {
  public static final String PATH = "META-INF/kiln/routines";
  public static final String PACKAGE = Type.KILN + "runtime.math.";

  /** The classes whose operators are the device's own. All others are adapted in their turn. */
  public static final List<String> NATIVE = List.of("SoftFloat", "SoftDouble");

  /** The classes that stand in for the OpenCL C of built-ins. */
  public static final List<String> BUILTINS = List.of("FloatBuiltins", "DoubleBuiltins");

  /** The owner is a class's name, with or without its package. */
  public static String key(String owner, String method, List<Type> parameters) {
    return owner.substring(owner.lastIndexOf('.') + 1)
        + "."
        + method
        + parameters.stream().map(Type::javaName).toList();
  }

  Optional<Helper> find(String owner, String method, List<Type> parameters) {
    return Optional.ofNullable(helpers.get(key(owner, method, parameters)));
  }

  Expr call(String owner, String method, Expr... operands) {
    List<Type> types = Stream.of(operands).map(Expr::type).toList();
    return new Expr.Call(
        Objects.requireNonNull(helpers.get(key(owner, method, types)), method), List.of(operands));
  }

  static boolean isNative(Helper helper) {
    return NATIVE.stream().anyMatch(name -> helper.at().owner().equals(PACKAGE + name));
  }
}
