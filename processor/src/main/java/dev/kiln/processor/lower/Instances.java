package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lowers the making of objects, which never leave their work-item. */
final class Instances {
  private final Lowering lowering;

  /** For each object that is being made, the reference fields that may still be unassigned. */
  private final Map<Value.Cell, Unfinished> unfinished = new HashMap<>();

  /** The final fields of cells that are the same for the whole launch, and so can size an array. */
  private final Map<List<Object>, Value> constants = new HashMap<>();

  /** The objects that a catch could find half made. */
  private final Set<Value.Cell> exposed = new HashSet<>();

  /** Its constructor is outside any branch while the depth stays the same. */
  private record Unfinished(Set<List<String>> unset, int depth) {}

  Instances(Lowering lowering) {
    this.lowering = lowering;
  }

  Value create(Node.New node) {
    String name = lowering.allocations.takeName(null);
    lowering.frame.here = node.at();
    List<Value> arguments =
        lowering.calls.arguments(node.constructor(), node.arguments(), new ArrayList<>());
    Primitive box = Boxes.content(node.constructor().owner());
    if (box != null && node.constructor().parameters().equals(List.of(box.javaName()))) {
      return arguments.get(0); // A kernel cannot ask for the identity of a box.
    }
    return lowering.deferrals.creates(node.constructor())
        ? lowering.deferrals.objects.create(node, arguments, () -> create(node, arguments, name))
        : arguments.isEmpty() && node.captured().isEmpty()
            ? Unseeded.create(lowering, node, () -> create(node, arguments, name))
            : create(node, arguments, name);
  }

  private Value create(Node.New node, List<Value> arguments, @Nullable String name) {
    Method constructor = lowering.dead ? null : lowering.calls.find(node.constructor(), node.at());
    if (constructor == null) {
      return Value.Token.BROKEN;
    } else if (constructor.result() instanceof RecordType) {
      return lowering.calls.enter(constructor, Value.Token.VOID, arguments, node.at());
    }
    String className = node.constructor().owner();
    ClassModel model = lowering.hierarchy.model(className).orElseThrow();
    List<FieldRef> fields = lowering.hierarchy.fields(className);
    Value.Cell cell =
        lowering.cells.make(
            lowering.key(node.at()),
            name != null ? name : variableName(className),
            model.type(),
            0);
    Set<List<String>> unset = new HashSet<>();
    unfinished.put(cell, new Unfinished(unset, lowering.depth));
    List<Stmt> making =
        lowering.out.statements(
            () -> {
              for (FieldRef field : fields) {
                Node captured = node.captured().get(field);
                if (captured != null) {
                  lowering.cells.field(cell, field).write(lowering.value(captured), node.at());
                } else if (field.type() instanceof Primitive
                    || lowering.scope.attempts.blankFields.contains(key(field))) {
                  lowering.cells.field(cell, field).write(blank(field.type()), node.at());
                } else {
                  unset.add(key(field));
                }
              }
              lowering.calls.enter(constructor, cell, arguments, node.at());
            });
    unfinished.remove(cell);
    if (!lowering.dead) {
      fields.stream()
          // The language has a constructor assign a final field whichever way it goes. But
          // a twin's does not call that of its parent in the JDK.
          .filter(field -> !field.isFinal() || field.owner().startsWith("java."))
          .filter(field -> unset.contains(key(field)))
          .forEach(field -> startsNull(cell, field));
    }
    lowering.out.emitAll(exposed.contains(cell) ? making : withoutOverwritten(making));
    if (lowering.dead) {
      return Value.Token.BROKEN;
    } else if (lowering.scope.attempts.changing.contains(className) && !model.type().isValue()) {
      return cell;
    }
    Map<Expr, Expr> known = known(making);
    return of(
        model,
        fields,
        fields.stream()
            .map(
                field ->
                    lowering
                        .cells
                        .field(cell, field)
                        .read()
                        .map(
                            e ->
                                lowering.out.hold(
                                    e.rewrite(part -> known.getOrDefault(part, part)))))
            .toList());
  }

  Value read(Value.Cell cell, FieldRef field) {
    Unfinished state = unfinished.get(cell);
    if (state != null && state.unset().contains(key(field))) {
      startsNull(cell, field);
    }
    Value constant = constants.get(List.of(cell, key(field)));
    return constant != null ? constant : lowering.cells.field(cell, field).read();
  }

  void write(Value.Cell cell, FieldRef field, Value value, Position at) {
    Unfinished state = unfinished.get(cell);
    if (state != null && state.depth() == lowering.depth) {
      state.unset().remove(key(field));
    }
    if (state != null
        && field.isFinal()
        && !exposed.contains(cell)
        && state.depth() == lowering.depth
        && value instanceof Value.Scalar scalar
        && field.type() instanceof Primitive
        && (scalar.expr() instanceof Expr.Literal || scalar.expr() instanceof Expr.Host)) {
      constants.put(List.of(cell, key(field)), value);
    }
    lowering.cells.field(cell, field).write(value, at);
  }

  /** A field that is surely assigned before it is read needs no null, and so no checks. */
  private void startsNull(Value.Cell cell, FieldRef field) {
    lowering.scope.learnt |= lowering.scope.attempts.blankFields.add(key(field));
    lowering.cells.field(cell, field).write(Value.nothing(), lowering.frame.method.at());
  }

  private static List<String> key(FieldRef field) {
    return List.of(field.owner(), field.name());
  }

  static Value blank(Type type) {
    return type instanceof Primitive ? Value.Scalar.of(Build.zero(type)) : Value.nothing();
  }

  /** Ends a record's {@code this(...)}, where the other constructor has returned a record. */
  Value become(Value.Cell cell, Value record, Position at) {
    Value whole = lowering.hold(record);
    for (FieldRef field : lowering.hierarchy.fields(cell.className())) {
      write(
          cell, field, lowering.fields.read(new Node.Field(field, new Node.Self(), at), whole), at);
    }
    return Value.Token.VOID;
  }

  /** A record with these components. */
  Value record(RecordType type, List<Value> components) {
    if (isWhole(type, components)) {
      return whole(type, components);
    }
    ClassModel model = lowering.hierarchy.model(type.javaName()).orElseThrow();
    return new Value.Instance(
        model, model.fields(), components.stream().map(lowering::hold).toList());
  }

  private static Value of(ClassModel model, List<FieldRef> fields, List<Value> parts) {
    return model.type() instanceof RecordType type && isWhole(type, parts)
        ? whole(type, parts)
        : new Value.Instance(model, fields, parts);
  }

  /** A device's record has no null in it, so one that may is kept as any other object is. */
  private static boolean isWhole(RecordType type, List<Value> components) {
    return type.isVector()
        || components.stream()
            .allMatch(
                part ->
                    part.equals(Value.Token.BROKEN)
                        || (part instanceof Value.Scalar && part.presence().isCertain()));
  }

  private static Value whole(RecordType type, List<Value> components) {
    return Value.Scalar.of(
        new Expr.Construct(
            type,
            IntStream.range(0, components.size())
                .mapToObj(i -> Lowering.as(type.components().get(i).type(), components.get(i)))
                .toList()));
  }

  /** Says that objects of a class cannot be copied, since they change or are told apart. */
  void needsIdentity(String className) {
    lowering.scope.relearn |= lowering.scope.attempts.changing.add(className);
  }

  /**
   * Says that a variable refers to a cell. If that is still being made, a copy would be another.
   */
  void escapes(Value.Cell cell) {
    Unfinished state = unfinished.get(cell);
    if (state != null) {
      needsIdentity(cell.className());
      if (lowering.exceptions.isInTry()) {
        exposed.add(cell);
        lowering.scope.learnt |= lowering.scope.attempts.blankFields.addAll(state.unset());
      }
    }
  }

  private static String variableName(String className) {
    String simple = className.replaceAll(".*[.$][0-9]*", "");
    return simple.isEmpty()
        ? "object"
        : Character.toLowerCase(simple.charAt(0)) + simple.substring(1);
  }

  /** The variables that some statements leave with the value of a constant or of another. */
  private static Map<Expr, Expr> known(List<Stmt> statements) {
    Map<Expr, Expr> known = new HashMap<>();
    for (Stmt statement : statements) {
      Walk.assigned(List.of(statement)).forEach(variable -> known.remove(variable.get()));
      if (statement instanceof Stmt.Assign assign
          && assign.value().isAtom()
          && assign.value().isStable()) {
        known.put(assign.variable().get(), assign.value());
      }
    }
    return known;
  }

  /** Drops the zeros that a constructor replaces at once. */
  private static List<Stmt> withoutOverwritten(List<Stmt> statements) {
    List<Stmt> kept = new ArrayList<>();
    Map<Expr, Stmt> unread = new HashMap<>();
    for (Stmt statement : statements) {
      Walk.expressions(List.of(statement)).forEach(unread::remove);
      if (statement instanceof Stmt.Assign assign) {
        Stmt earlier = unread.remove(assign.variable().get());
        if (earlier != null) {
          kept.remove(kept.lastIndexOf(earlier));
        }
        if (assign.value() instanceof Expr.Literal) {
          unread.put(assign.variable().get(), assign);
        }
      }
      kept.add(statement);
    }
    return kept;
  }
}
