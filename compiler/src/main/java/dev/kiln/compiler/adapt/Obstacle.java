package dev.kiln.compiler.adapt;

import dev.kiln.compiler.ir.Stmt;

/**
 * An atomic update of 64 bits that cannot be made of smaller ones.
 *
 * @param update such as {@code atomic add on the double array sums at Share.java:90}
 * @param fatal whether the variant cannot run. If it can, one work-item does the work of all.
 */
public record Obstacle(String update, boolean fatal) {
  static Obstacle of(Stmt.Atomic atomic, boolean fatal) {
    String place =
        atomic.origin().trail().stream()
            .findFirst()
            .map(at -> " at " + at.fileAndLine())
            .orElse("");
    return new Obstacle(
        "atomic %s on the %s array %s%s"
            .formatted(
                atomic.operation().method(),
                atomic.type().javaName(),
                atomic.memory().name(),
                place),
        fatal);
  }
}
