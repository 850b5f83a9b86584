package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.MethodRef;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a call of the JDK that makes text may throw. The host runs such a call only if its
 * result is printed or thrown, so elsewhere the exception would be lost.
 */
final class TextFailures {
  /** Their int is a number to show, where that of other methods is a position or a count. */
  private static final Pattern SHOWS =
      Pattern.compile("(?!java.lang.Character).*\\.(to\\w*String\\[.*|(valueOf|append)\\[int])");

  private static final Pattern TAKES_A_PATTERN =
      Pattern.compile(".*\\.(replaceAll|replaceFirst|\\w+Format.<init>)\\[.+");

  private TextFailures() {}

  /** The operands start with the receiver, if there is one. */
  static boolean canFail(Lowering lowering, MethodRef method, List<Value> operands) {
    String signature = method.owner() + "." + method.name() + method.parameters();
    if (signature.startsWith("java.lang.String.format") && operands.size() >= 2) {
      return operands.get(operands.size() - 2) instanceof Value.Text pattern
          && operands.get(operands.size() - 1) instanceof Value.Cell values
          && failsToFormat(pattern.value(), RecipeWriter.contents(lowering, values));
    } else if (TAKES_A_PATTERN.matcher(signature).matches()) {
      // Any text shows whether a pattern is well formed.
      return !succeeds(
          method,
          operands.stream().map(each -> each instanceof Deferred ? new Value.Text("") : each));
    }
    int position = method.parameters().indexOf("int");
    boolean atStart =
        signature.matches(".*\\.(insert|setLength)\\[int(, [^,]*)?]")
            && Integer.valueOf(0).equals(constant(operands.get(1)));
    return position >= 0
        && !SHOWS.matcher(signature).matches()
        && !atStart
        && !succeeds(method, operands.stream());
  }

  /** Only the types of the values decide, and every conversion takes a null. */
  private static boolean failsToFormat(String pattern, List<Value> values) {
    try {
      var unused = String.format(pattern, values.stream().map(TextFailures::sample).toArray());
      return false;
    } catch (IllegalFormatException e) {
      return true;
    }
  }

  private static @Nullable Object sample(Value value) {
    if (!(value instanceof Value.Scalar scalar && scalar.type() instanceof Primitive type)) {
      return constant(value);
    }
    return switch (type) {
      case BOOLEAN -> (Object) true;
      case CHAR -> (Object) 'a';
      case FLOAT, DOUBLE -> (Object) 1.0;
      case LONG -> (Object) 1L;
      case BYTE, SHORT, INT -> (Object) 1;
    };
  }

  private static @Nullable Object constant(Value value) {
    if (value instanceof Value.Scalar scalar
        && scalar.type() instanceof Primitive type
        && !type.isFloating()
        && scalar.expr() instanceof Expr.Literal literal) {
      return (int) literal.value().bits();
    }
    return value instanceof Value.Text text ? text.value() : null;
  }

  /** Whether the operands are constants, and the call returns for them. */
  private static boolean succeeds(MethodRef method, Stream<Value> operands) {
    Object[] values = operands.map(TextFailures::constant).toArray();
    try {
      Executable code = find(method).orElse(null);
      if (Arrays.asList(values).contains(null) || code == null) {
        return false;
      } else if (code instanceof Constructor<?> constructor) {
        constructor.newInstance(values);
      } else if (values.length == code.getParameterCount()) {
        ((Method) code).invoke(null, values);
      } else {
        ((Method) code).invoke(values[0], Arrays.copyOfRange(values, 1, values.length));
      }
      return true;
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      return false;
    }
  }

  private static Optional<Executable> find(MethodRef method) {
    return HostLibrary.jdkClass(method.owner()).stream()
        .<Executable>flatMap(
            type ->
                method.name().equals("<init>")
                    ? Arrays.stream(type.getConstructors())
                    : Arrays.stream(type.getMethods())
                        .filter(each -> each.getName().equals(method.name())))
        .filter(
            each ->
                Arrays.stream(each.getParameterTypes())
                    .map(Class::getTypeName)
                    .toList()
                    .equals(method.parameters()))
        .findFirst();
  }
}
