package dev.kiln.compiler.ir;

import java.util.Optional;
import java.util.stream.Stream;

/** What a {@link Stmt.Atomic} does to its element. */
public enum AtomicOperation {
  ADD("add"),
  AND("and"),
  OR("or"),
  XOR("xor"),
  MIN("min"),
  MAX("max"),
  EXCHANGE("exchange"),
  COMPARE_AND_EXCHANGE("compareAndExchange"),
  // These update each half of a long in a step of its own, and so have no result.
  ADD_IN_HALVES("add"),
  AND_IN_HALVES("and"),
  OR_IN_HALVES("or"),
  XOR_IN_HALVES("xor");

  private final String method;

  AtomicOperation(String method) {
    this.method = method;
  }

  /** What that method of {@code Atomics} does. */
  public static AtomicOperation of(String method) {
    return Stream.of(values()).filter(one -> one.method.equals(method)).findFirst().orElseThrow();
  }

  /** Its name in {@code Atomics}. */
  public String method() {
    return method;
  }

  /** Present if updates of this kind can reach the two halves of a long in any order. */
  public Optional<AtomicOperation> inHalves() {
    return Optional.ofNullable(
        switch (this) {
          case ADD -> ADD_IN_HALVES;
          case AND -> AND_IN_HALVES;
          case OR -> OR_IN_HALVES;
          case XOR -> XOR_IN_HALVES;
          default -> null;
        });
  }
}
