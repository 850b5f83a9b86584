package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Whether a value is not null.
 *
 * @param test it cannot fault
 * @param fromHost whether the value can be null only in a launch with a null input or row
 * @param input the input that the value is, if that is known
 */
record Presence(Expr test, boolean fromHost, @Nullable Input input) {
  static final Presence CERTAIN = new Presence(Build.TRUE, true, null);

  static final Presence NEVER = new Presence(Build.FALSE, false, null);

  boolean isCertain() {
    return test.equals(Build.TRUE);
  }

  Presence map(UnaryOperator<Expr> f) {
    return new Presence(f.apply(test), fromHost, input);
  }
}
