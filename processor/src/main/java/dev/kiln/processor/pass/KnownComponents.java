package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.List;

/** Reads the ints of a record from where it got them, since the proofs do not follow records. */
public final class KnownComponents {
  private final Definitions definitions;

  private KnownComponents(List<Stmt> body) {
    definitions = new Definitions(body);
  }

  public static List<Stmt> forward(List<Stmt> body) {
    var pass = new KnownComponents(body);
    return Walk.rewriteExpressions(
        body,
        e -> {
          Expr source =
              e instanceof Expr.Component && e.type() == Primitive.INT && e.isStable()
                  ? pass.source(e)
                  : e;
          return source.isAtom() && source.isStable() ? source : e;
        });
  }

  private Expr source(Expr value) {
    if (value instanceof Expr.Component part) {
      return source(part.record()) instanceof Expr.Construct made && !made.type().isVector()
          ? source(made.operands().get(part.position()))
          : value;
    }
    Expr named = value.type() instanceof RecordType ? definitions.source(value) : value;
    return named.equals(value) ? value : source(named);
  }
}
