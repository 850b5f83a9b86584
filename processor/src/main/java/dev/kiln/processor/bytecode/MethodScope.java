package dev.kiln.processor.bytecode;

import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of translating one method. */
final class MethodScope {
  final Linkage linkage;
  final ClassFile file;
  final Variables variables;
  final Type result;

  /** The digests of the methods that the translation rests on. */
  final Map<String, String> uses;

  /** The variable of {@code this}. */
  @Nullable Variable self;

  /** Whether the blocks must be interpreted again. */
  boolean widened;

  /** That of the instruction in hand. */
  int line;

  private final Position start;
  private int serial;

  MethodScope(
      Linkage linkage,
      ClassFile file,
      Variables variables,
      Type result,
      Position start,
      Map<String, String> uses) {
    this.linkage = linkage;
    this.file = file;
    this.variables = variables;
    this.result = result;
    this.start = start;
    this.uses = uses;
    line = start.line();
    serial = start.serial();
  }

  /** A new place on the present line. */
  Position at() {
    return new Position(start.owner(), start.method(), start.file(), line, ++serial);
  }

  Node refuse(String construct, String advice) {
    return new Node.Refused(Problem.CONSTRUCT, List.of(construct, advice), at());
  }

  Node missing(String member) {
    return new Node.Refused(Problem.NO_CODE, List.of(member, Linked.MISSING), at());
  }
}
