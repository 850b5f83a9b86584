package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Recipe;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A value that only the host will make, if it is ever thrown or printed.
 *
 * @param parts the primitives that the recipe takes, in order, and then its {@link #fields}, if any
 * @param known whether it is not null, and has exactly that class
 * @param origin the key of the {@code new} whose object a call on it may change, or 0
 * @param trail where an exception was made, or empty
 */
record Deferred(
    Recipe recipe,
    List<Value> parts,
    String className,
    boolean known,
    int origin,
    List<Position> trail)
    implements Value.Compound {
  static final String STRING = "java.lang.String";
  static final String THROWABLE = "java.lang.Throwable";
  static final String STREAM = "java.io.PrintStream";
  static final Set<String> TEXTS =
      Set.of(
          STRING,
          "java.lang.CharSequence",
          "java.lang.StringBuilder",
          "java.lang.StringBuffer",
          "java.util.StringJoiner",
          "java.text.DecimalFormat",
          "java.text.MessageFormat");

  static boolean isBuilder(String type) {
    return TEXTS.contains(type) && !type.equals(STRING);
  }

  static boolean isJdk(String type) {
    return type.startsWith("java.");
  }

  @Override
  public Object shape() {
    return List.of(with(List.of()), parts.size());
  }

  @Override
  public Deferred with(List<Value> others) {
    return new Deferred(recipe, others, className, known, origin, trail);
  }

  List<Expr> primitives() {
    return parts.stream()
        .flatMap(
            part -> part instanceof Value.Scalar scalar ? Stream.of(scalar.expr()) : Stream.empty())
        .toList();
  }

  /** For an exception whose own fields the kernel reads, an object that has them. */
  Optional<Value> fields() {
    return parts.stream().filter(Value.Compound.class::isInstance).findFirst();
  }

  /** The same after a cast, which the host's own calls will check. */
  Deferred as(String type) {
    return new Deferred(recipe, parts, type, known, origin, trail);
  }

  static Value refuse(Lowering lowering, Position at) {
    return lowering.refuse(at, Problem.HOST_VALUE);
  }
}
