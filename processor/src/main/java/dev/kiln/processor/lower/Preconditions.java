package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.processor.pass.RepeatedChecks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Checks what Java tests on the way: that a value is not null, and that a class is initialised.
 * What every work-item needs is left to the host, and the host can prove the other checks of
 * inputs, so they cost a launch without nulls nothing.
 */
final class Preconditions {
  private static final String NULL = "java.lang.NullPointerException";

  private final Lowering lowering;
  private final KernelScope scope;
  private final EarlierAttempts attempts;

  /** For a site, the input or the class without which it faults. */
  private final Map<Site, Object> needs = new HashMap<>();

  /** The inputs and classes that have left a trace in the code. */
  private final Set<Object> checked = new HashSet<>();

  private final Map<String, Integer> inputsBefore = new HashMap<>();
  private final Map<Integer, Integer> indexed = new TreeMap<>();

  Preconditions(Lowering lowering) {
    this.lowering = lowering;
    scope = lowering.scope;
    attempts = scope.attempts;
  }

  /** The same in each attempt, unlike an input's number. */
  private static Object key(Input input) {
    return List.of(input.source(), input.owner(), input.member(), input.name());
  }

  private boolean isOptional(Input input) {
    boolean given =
        switch (input.source()) {
          // An Aparapi kernel's arguments are made by the runtime.
          case ARGUMENT -> scope.aparapi == null;
          case FIELD, STATIC -> true;
          case OBJECT -> !input.isColumn();
          default -> false;
        };
    return given
        && (input.use() == Input.Use.VALUE || input.use().isArray())
        && !(input.type() instanceof Primitive || input.type().isHandle())
        && !attempts.trusting
        && !attempts.certain.contains(key(input));
  }

  /** The value of an input, which knows whether it may be null. */
  Value ofInput(Value value) {
    if (value instanceof Value.Scalar scalar && !(scalar.type() instanceof Primitive)) {
      Expr leaf = scalar.expr();
      while (leaf instanceof Expr.Construct made) {
        leaf = made.operands().get(0);
      }
      Input input = scope.inputs.get(((Expr.Host) leaf).number());
      return new Value.Scalar(scalar.expr(), scalar.type(), presence(input, scalar.expr()));
    }
    return value;
  }

  private Presence presence(Input input, Expr value) {
    if (!isOptional(input)) {
      return Presence.CERTAIN;
    }
    checked.add(key(input));
    Expr test =
        input.type() instanceof EnumType
            ? notNegative(value)
            : flag(
                input.name() + "_present",
                Input.Source.PRESENT,
                "",
                String.valueOf(input.number()));
    return new Presence(test, true, input);
  }

  /** Null is -1 for an enum, and for the start of a row. */
  static Expr notNegative(Expr value) {
    return Build.binary(Operator.GREATER_EQUAL, value, Build.ZERO);
  }

  private Expr flag(String name, Input.Source source, String owner, String member) {
    return Lowering.as(
        Primitive.BOOLEAN,
        scope.input(name, Primitive.BOOLEAN, source, owner, member, Input.Buffer.COPIED));
  }

  Expr length(Value.Array array, Position at) {
    return require(array, array.length(), at);
  }

  /** Whether an array is not null. */
  Presence presence(Value.Array array) {
    return array.places().size() == 1
        ? presence(array, array.places().get(0))
        : new Presence(array.choose(place -> presence(array, place).test()), true, null);
  }

  private Expr require(Value.Array array, Expr result, Position at) {
    Place only = array.places().get(0);
    return require(
        presence(array),
        result,
        array.places().size() == 1 ? "A row of " + only.memory().name() : "An array",
        at);
  }

  private Presence presence(Value.Array array, Place place) {
    if (!place.memory().isBuffer() || attempts.trusting) {
      return Presence.CERTAIN;
    }
    return place.depth() == 0
        ? presence(scope.inputs.get(place.memory().input()), array.length())
        : new Presence(notNegative(array.start()), true, null);
  }

  /**
   * An index into an array, which a site checks. A whole input needs no test for null, because it
   * is empty on a device and the host knows why. A catch clause would not.
   */
  Expr index(Value.Array array, Expr index, Site site, Position at) {
    Place first = array.places().get(0);
    if (array.places().stream().noneMatch(place -> place.memory().isBuffer())) {
      return index;
    } else if (array.places().size() > 1 || first.depth() > 0 || lowering.exceptions.isInTry()) {
      // Java evaluates the index before it looks at the array.
      boolean early = index.any(Expr.Checked.class::isInstance) && !presence(array).isCertain();
      return require(array, early ? lowering.out.name("index", index) : index, at);
    }
    indexed.put(site.number(), first.memory().input());
    needs.put(site, key(scope.inputs.get(first.memory().input())));
    return index;
  }

  /** A result that faults unless the value that it comes from is present. */
  Expr require(Value.Scalar value, Expr result, Position at) {
    return require(
        value.presence(),
        result,
        value.type() instanceof RecordType
            ? "A record"
            : value.type() instanceof EnumType ? "An enum" : "A box",
        at);
  }

  private Expr require(Presence presence, Expr result, String what, Position at) {
    if (presence.isCertain()) {
      return result;
    }
    Input input = presence.input();
    if (input != null) {
      String name = input.display();
      return need(
          key(input), lowering.require(presence.test(), result, NULL, name + " is null", at));
    }
    Expr test =
        presence.fromHost()
            ? Build.binary(
                Operator.OR_ELSE, flag("no_nulls", Input.Source.COMPLETE, "", ""), presence.test())
            : presence.test();
    return lowering.require(test, result, NULL, what + " is null", at);
  }

  /** The same value, which faults when it is evaluated if it is null. */
  Value present(Value value, Position at) {
    List<Value> one = new ArrayList<>(List.of(value));
    if (value instanceof Value.Scalar scalar) {
      return new Value.Scalar(require(scalar, scalar.expr(), at), scalar.type());
    }
    dereference(one, 0, at);
    return one.get(0);
  }

  /** Faults if one of the values of a call is null, once all are evaluated. */
  void dereference(List<Value> values, int position, Position at) {
    if (!values.get(position).presence().isCertain()) {
      values.replaceAll(lowering::hold);
      Value held = values.get(position);
      Value.Choice choice = held.asChoice();
      if (choice.options().isEmpty()) {
        lowering.fault(lowering.site(NULL, "An object is null", at));
        values.set(position, Value.Token.BROKEN);
        return;
      }
      lowering.out.emit(
          new Stmt.Evaluate(
              held instanceof Value.Scalar scalar
                  ? require(scalar, Build.ZERO, at)
                  : require(held.presence(), Build.ZERO, "An object", at)));
      values.set(position, choice.among(choice.options(), Presence.CERTAIN));
    }
  }

  /** The same for a receiver that may be a null array of the host's, if nothing indexes it. */
  void dereferenceArray(List<Value> values, Position at) {
    if (!lowering.references.presence(values.get(0)).isCertain()) {
      values.replaceAll(lowering::hold);
      Presence presence = lowering.references.presence(values.get(0));
      lowering.out.emit(new Stmt.Evaluate(require(presence, Build.ZERO, "An array", at)));
    }
  }

  /** Uses a class, after some values are evaluated. */
  void initialise(String type, List<Value> values, Position at) {
    if (scope.classes.putIfAbsent(type, false) == null) {
      inputsBefore.put(type, scope.inputs.size());
    }
    if (attempts.trusting
        || scope.classes.getOrDefault(type, false)
        || attempts.certain.contains(type)
        || type.equals(lowering.frame.method.ref().owner())) {
      return;
    }
    checked.add(type);
    values.replaceAll(lowering::hold);
    String name = type.substring(type.lastIndexOf('.') + 1) + "_ready";
    Expr ready = flag(name, Input.Source.INITIALISED, type, "");
    lowering.out.emit(
        new Stmt.Evaluate(
            need(type, lowering.require(ready, Build.ZERO, Links.Initialiser.FAILED, type, at))));
  }

  private Expr need(Object key, Expr.Checked check) {
    needs.put(check.site(), key);
    return check;
  }

  /** Drops repeated checks, and learns what every work-item needs. */
  List<Stmt> settle(List<Stmt> body) {
    var repeated = new RepeatedChecks();
    List<Stmt> pruned = repeated.remove(body);
    if (!scope.learnt && !scope.relearn) {
      for (Site site : repeated.certain()) {
        Object key = needs.get(site);
        scope.relearn |= key != null && attempts.certain.add(key) && checked.contains(key);
      }
    }
    return pruned;
  }

  Links links() {
    return new Links(
        List.copyOf(scope.members),
        scope.classes.entrySet().stream()
            .map(
                use ->
                    new Links.Initialiser(
                        use.getKey(),
                        use.getValue()
                            || !checked.contains(use.getKey())
                            || attempts.certain.contains(use.getKey()),
                        inputsBefore.getOrDefault(use.getKey(), 0)))
            .toList(),
        scope.inputs.stream().filter(this::isOptional).map(Input::number).toList(),
        indexed,
        lowering.host.changes.shown());
  }
}
