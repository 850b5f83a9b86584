package dev.kiln.processor.aparapi;

import dev.kiln.compiler.ir.Expr;
import java.util.Map;
import java.util.Set;

/** What the methods of Aparapi's {@code Kernel} stand for. */
public final class AparapiApi {
  /** Device code for the functions that are not simply those of {@code Math}. */
  public static final String FORMULAS = "dev.kiln.aparapi.Formulas";

  public static final Map<String, Expr.Id.Kind> IDS =
      Map.of(
          "getGlobalId", Expr.Id.Kind.GLOBAL_ID,
          "getLocalId", Expr.Id.Kind.LOCAL_ID,
          "getGroupId", Expr.Id.Kind.GROUP_ID,
          "getGlobalSize", Expr.Id.Kind.GLOBAL_SIZE,
          "getLocalSize", Expr.Id.Kind.LOCAL_SIZE,
          "getNumGroups", Expr.Id.Kind.NUM_GROUPS);
  public static final Set<String> BARRIERS =
      Set.of("localBarrier", "globalBarrier", "localGlobalBarrier");

  private AparapiApi() {}

  /** Whether the owner of a method is that class. */
  public static boolean declares(String owner) {
    return owner.equals(AparapiClass.KERNEL);
  }

  /** The method of Kiln's {@code Atomics} that does an atomic method's work. */
  public static String atomicOperation(String name) {
    return switch (name) {
      case "atomicSet", "atomicXchg" -> "exchange";
      case "atomicCmpXchg" -> "compareAndExchange";
      case "atomicMin" -> "min";
      case "atomicMax" -> "max";
      case "atomicAnd" -> "and";
      case "atomicOr" -> "or";
      case "atomicXor" -> "xor";
      default -> "add";
    };
  }
}
