package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.lower.TextMethods.Operand;
import dev.kiln.processor.tree.MethodRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A call of the JDK that is left to the host, after the checks that a device can make for it. */
final class TextCall {
  private static final String NULL = "java.lang.NullPointerException";

  /** These turn an argument of type Object into text at once. */
  private static final Set<String> CONVERTING =
      Set.of("print", "println", "append", "insert", "valueOf", "toString");

  /** These turn their receiver into text. */
  private static final Set<String> SHOWING =
      Set.of("toString", "getMessage", "getLocalizedMessage", "printStackTrace");

  private final Lowering lowering;
  private final Safeguards safeguards;
  private final Recipe step;
  private final MethodRef method;
  private final List<Value> operands;
  private final Position at;

  /** The position of the first argument among the operands. */
  private final int first;

  /** The method is the one that declares what the step calls. */
  TextCall(Lowering lowering, Recipe step, MethodRef method, List<Value> operands, Position at) {
    this.lowering = lowering;
    this.step = step;
    this.method = method;
    this.operands = new ArrayList<>(operands);
    this.at = at;
    safeguards = lowering.deferrals.safeguards;
    first = operands.size() - method.parameters().size();
  }

  /** Lowers it, given what hands it to the host. */
  Value lower(Function<List<Value>, Value> defer) {
    if (lowering.dead || operands.contains(Value.Token.BROKEN)) {
      return defer.apply(operands);
    }
    operands.replaceAll(lowering::hold);
    for (int i = first; i < operands.size(); i++) {
      if (CONVERTING.contains(method.name())
          && method.parameters().get(i - first).equals("java.lang.Object")) {
        operands.set(i, safeguards.shown(operands.get(i), at));
      }
    }
    Optional<String> thrown = safeguards.endsTheLaunch() ? Optional.empty() : unchecked();
    Harm harm = changesTheKernels() ? Harm.EFFECTS : safeguards.harms().ofText(turnedIntoText());
    safeguards.expect(thrown.isPresent() ? Harm.FAULTS : harm);
    Value made = defer.apply(operands);
    return harm != Harm.NONE
        ? safeguards.onHost(made, harm, method.display() + " on such an object", at)
        : thrown.map(type -> safeguards.onHost(made, type, method.display(), at)).orElse(made);
  }

  /** Whether it changes something that the kernel or its caller has too. */
  private boolean changesTheKernels() {
    return method.name().equals("getChars")
        || (first > 0
            && operands.get(0) instanceof HostObject
            && TextMethods.changes(method, false));
  }

  private List<Value> turnedIntoText() {
    boolean onlyKept =
        Set.of("initCause", "addSuppressed").contains(method.name())
            || (method.name().equals("<init>") && operands.size() > 1);
    return onlyKept
        ? List.of()
        : operands.subList(SHOWING.contains(method.name()) ? 0 : first, operands.size());
  }

  /** Makes the checks that it can, and gives the class of what the call may still throw. */
  private Optional<String> unchecked() {
    if (first > 0 && !isSure(operands.get(0))) {
      return Optional.of("java.lang.RuntimeException");
    }
    List<Value> arguments = operands.subList(first, operands.size());
    if (first > 0
        && operands.get(0) instanceof Deferred exception
        && !exception.trail().isEmpty()
        && Set.of("initCause", "addSuppressed").contains(method.name())) {
      return linking(exception, arguments.get(0));
    } else if (TextMethods.refusesNull(method) && arguments.stream().allMatch(TextCall::isSure)) {
      arguments.forEach(each -> check(Build.invert(lowering.references.isPresent(each)), NULL));
      return Optional.empty();
    }
    switch (method.owner() + "." + method.name() + method.parameters()) {
      case "java.lang.String.repeat[int]" ->
          check(less(number(1), Build.ZERO), "java.lang.IllegalArgumentException");
      case "java.lang.StringBuilder.<init>[int]", "java.lang.StringBuffer.<init>[int]" ->
          check(less(number(0), Build.ZERO), "java.lang.NegativeArraySizeException");
      default -> {
        if (!(method.name().matches("substring|subSequence")
            && operands.get(0) instanceof Value.Text text)) {
          return TextMethods.thrown(method, operands.stream().map(this::operand).toList());
        }
        Expr length = Build.integer(text.value().length());
        Expr end = operands.size() > 2 ? number(2) : length;
        check(
            or(less(number(1), Build.ZERO), or(less(end, number(1)), less(length, end))),
            "java.lang.StringIndexOutOfBoundsException");
      }
    }
    return Optional.empty();
  }

  /** The same for a call that gives an exception a cause or a suppressed one. */
  private Optional<String> linking(Deferred exception, Value other) {
    // An exception that changes is noted, and the position of that note is its identity.
    Value.Choice choice = other.asChoice();
    Expr same = Build.FALSE;
    for (Value.Option option : choice.options()) {
      if (option.value() instanceof Deferred given
          && given.trail().equals(exception.trail())
          && given.recipe().equals(Notes.NOTED)
          && exception.recipe().equals(Notes.NOTED)) {
        Expr note =
            Build.binary(Operator.EQUAL, given.primitives().get(0), exception.primitives().get(0));
        same = or(same, and(choice.presence().test(), and(choice.isAny(List.of(option)), note)));
      }
    }
    boolean isCause = method.name().equals("initCause");
    if (isCause ? !lowering.deferrals.objects.lacksACause(exception) : !isSure(other)) {
      return Optional.of(
          isCause && same.equals(Build.FALSE)
              ? "java.lang.IllegalStateException"
              : "java.lang.RuntimeException");
    } else if (!isCause) {
      check(Build.invert(lowering.references.isPresent(other)), NULL);
    }
    check(same, "java.lang.IllegalArgumentException");
    return Optional.empty();
  }

  /** Whether the device knows if it is null. */
  private static boolean isSure(Value value) {
    return value.asChoice().options().stream()
        .noneMatch(
            option ->
                option.value() instanceof Deferred deferred
                    && !deferred.known()
                    && !deferred.className().equals(Deferred.STREAM));
  }

  /** The exception is the one that the call itself throws on the host, with the JDK's message. */
  private void check(Expr fails, String exception) {
    if (fails.equals(Build.FALSE)) {
      return;
    }
    List<Stmt> throwing =
        lowering.branch(
            () -> {
              DeferredSteps steps = lowering.deferrals.steps;
              lowering.exceptions.raise(steps.thrownBy(step, operands, exception, at), at);
            });
    lowering.out.emit(new Stmt.If(fails, throwing, List.of()));
  }

  private Expr number(int position) {
    return Lowering.as(Primitive.INT, operands.get(position));
  }

  private static Expr less(Expr a, Expr b) {
    return Build.binary(Operator.LESS, a, b);
  }

  private static Expr and(Expr a, Expr b) {
    return Build.binary(Operator.AND_THEN, a, b);
  }

  private static Expr or(Expr a, Expr b) {
    return Build.binary(Operator.OR_ELSE, a, b);
  }

  private Operand operand(Value value) {
    if (value instanceof Value.Text text) {
      return Operand.constant(text.value());
    } else if (value instanceof Value.Scalar scalar
        && scalar.type() instanceof Primitive
        && scalar.presence().isCertain()
        && scalar.expr() instanceof Expr.Literal literal) {
      return Operand.constant(literal.value());
    } else if (value instanceof Deferred format
        && format.recipe().kind() == Recipe.Kind.NEW
        && format.className().equals("java.text.MessageFormat")
        && format.recipe().operands().get(0).kind() == Recipe.Kind.TEXT) {
      return Operand.constant(format.recipe().operands().get(0).name());
    } else if (value instanceof Value.Cell cell && cell.type() instanceof ArrayType) {
      return Operand.array(
          RecipeWriter.contents(lowering, cell).stream().map(this::operand).toList());
    }
    List<String> classes =
        value.asChoice().options().stream()
            .map(option -> References.className(option.value()).orElse(""))
            .distinct()
            .toList();
    return Operand.of(
        classes.size() == 1 ? classes.get(0) : "",
        value.presence().isCertain()
            && !(value instanceof Value.Array)
            && (isSure(value) || classes.equals(List.of("java.util.Locale"))));
  }
}
