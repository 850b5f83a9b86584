package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import java.util.List;

/** What a group does as a whole. A test is a variable that the region before it has set. */
sealed interface Step {
  /** Runs the region of that number. */
  record Run(int region) implements Step {}

  /** Runs one of two. */
  record If(Variable test, List<Step> then, List<Step> otherwise) implements Step {}

  /** Repeats: the head, leave unless the test holds, the body, the step. */
  record Loop(Label label, List<Step> head, Variable test, List<Step> body, List<Step> step)
      implements Step {}

  /** Steps that a break can leave. */
  record Block(Label label, List<Step> body) implements Step {}

  /** A break, a continue or a return that every item takes. */
  record Jump(Stmt jump) implements Step {}
}
