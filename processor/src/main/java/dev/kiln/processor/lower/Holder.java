package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Expr;
import java.util.List;

/** A slot that may refer to what the work-item made: a {@link Value.Cell} or private memory. */
sealed interface Holder permits ReferenceSlot, ArraySlot {
  Storage storage();

  /** The cells or the memories that it may refer to itself. */
  List<Object> targets();

  /** Whether it refers to one of them now. */
  Expr refersTo(Object target);

  /** Makes it refer to a copy, given that it refers to the original. */
  void redirect(Object original, Object copy);
}
