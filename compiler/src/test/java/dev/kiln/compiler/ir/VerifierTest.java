package dev.kiln.compiler.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerifierTest {
  private final Variable x = new Variable("x", Primitive.INT, true);
  private final Stmt declared = new Stmt.Declare(x, Build.ZERO);

  private static void assertRefused(String mistake, Stmt... body) {
    assertThatThrownBy(() -> Verifier.after("a pass", List.of(body)))
        .hasMessageStartingWith("After a pass, " + mistake);
  }

  @Test
  void aCountedLoopIsWellFormed() {
    List<Stmt> loop = Build.count(x, Build.ZERO, Build.integer(9), Build.ONE, 0, List.of());
    assertThat(Verifier.after("a pass", loop)).isSameAs(loop);
  }

  @Test
  void aVariableEndsWithItsBranch() {
    assertRefused(
        "a variable is out of scope",
        Build.when(Build.TRUE, declared),
        new Stmt.Assign(x, Build.ONE));
  }

  @Test
  void aJumpNeedsItsStatement() {
    var label = new Label("block");
    assertRefused("a break is outside", new Stmt.Block(label, List.of()), new Stmt.Break(label));
    assertRefused(
        "a continue is outside", new Stmt.Block(label, List.of(new Stmt.Continue(label))));
  }

  @Test
  void typesMustAgree() {
    assertRefused("a value is no int", declared, new Stmt.Assign(x, Build.TRUE));
    assertRefused(
        "the types do not fit",
        declared,
        new Stmt.Assign(x, Build.binary(Operator.ADD, x.get(), Build.zero(Primitive.LONG))));
  }

  @Test
  void aHelperOnlyComputes() {
    var helper =
        new Helper(
            List.of(),
            Primitive.INT,
            List.of(new Stmt.Barrier(List.of())),
            new Position("A", "f", "A.java", 1, 0));
    assertRefused(
        "a helper does more than compute", new Stmt.Evaluate(new Expr.Call(helper, List.of())));
  }
}
