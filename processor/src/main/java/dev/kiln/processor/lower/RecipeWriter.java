package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Bits;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns values into recipes, and collects the primitives that those take from the device. */
final class RecipeWriter {
  /** A longer array is copied to the notes by a loop. */
  private static final int MOST_LISTED = 32;

  /** Objects that lie deeper than this probably form a cycle. */
  private static final int DEEPEST = 12;

  private static final String DATE = "java.time.LocalDate";
  static final String LIST = Type.KILN + "runtime.jdk.FixedList";

  private static final Recipe NULL = Recipe.of(Recipe.Kind.NULL, "", "", List.of());

  final List<Expr> primitives = new ArrayList<>();

  /**
   * Whether it chooses among recipes that have choices, so that in a loop it would grow for ever.
   */
  boolean grows;

  private final Lowering lowering;
  private final Position at;

  /** How it came to the object of the host's that it is at. */
  private HostChanges.Path path = HostChanges.Path.START;

  RecipeWriter(Lowering lowering, Position at) {
    this.lowering = lowering;
    this.at = at;
  }

  /** Whether the host can be given a value as it is now. */
  static boolean canSend(Lowering lowering, Value value) {
    return canSend(lowering, value, 0);
  }

  private static boolean canSend(Lowering lowering, Value value, int depth) {
    if (value instanceof Value.Closure
        || value instanceof Value.Peers
        || value instanceof Value.Handle
        || value instanceof HostLibrary.Cursor
        || value instanceof Unseeded
        || isTwin(value)
        || depth > DEEPEST) {
      return false;
    }
    return contents(lowering, value).stream().allMatch(part -> canSend(lowering, part, depth + 1));
  }

  /** A device keeps an object of the JDK's in fields of Kiln's own. */
  private static boolean isTwin(Value value) {
    return (value instanceof Value.Instance || value instanceof Value.Cell)
        && ((Value.Compound) value).className().matches("java\\.[\\w.$]+")
        && !((Value.Compound) value).className().equals(DATE);
  }

  /** The options of a choice, or the fields or elements of an object. */
  static List<Value> contents(Lowering lowering, Value value) {
    if (value instanceof Value.Choice choice) {
      return choice.options().stream().map(Value.Option::value).toList();
    } else if (value instanceof Value.Cell cell && !(cell.type() instanceof ArrayType)) {
      return lowering.hierarchy.fields(cell.className()).stream()
          .map(field -> lowering.objects.read(cell, field))
          .toList();
    } else if (value instanceof Value.Cell array) {
      return lowering.cells.slots(array).stream().map(Slot::read).toList();
    }
    return value instanceof Value.Instance object ? object.parts() : List.of();
  }

  /** The ints that stand for some primitives. */
  static List<Expr> words(List<Expr> primitives) {
    return primitives.stream().flatMap(RecipeWriter::words).toList();
  }

  private static Stream<Expr> words(Expr value) {
    return switch ((Primitive) value.type()) {
      case BOOLEAN -> Stream.of(Build.select(value, Build.ONE, Build.ZERO));
      case BYTE, SHORT, CHAR, INT -> Stream.of(Build.convert(Primitive.INT, value));
      case LONG ->
          Stream.of(value, Build.binary(Operator.SHIFT_RIGHT, value, Build.integer(32)))
              .map(half -> Build.convert(Primitive.INT, half));
      case FLOAT, DOUBLE -> words(Bits.of(value));
    };
  }

  List<Recipe> all(List<Value> values) {
    List<Value> held = values.stream().map(lowering::hold).toList();
    if (!held.stream().allMatch(value -> canSend(lowering, value))) {
      lowering.refuse(
          at,
          Problem.CONSTRUCT,
          held.stream()
              .flatMap(value -> value.asChoice().options().stream().map(Value.Option::value))
              .filter(RecipeWriter::isTwin)
              .findFirst()
              .flatMap(References::className)
              .map(name -> "text for a " + name + " that it has made")
              .orElse(
                  "text for a lambda, a work-item, an image, an object that holds one of the JDK's, or objects that form a cycle"),
          "Give the values that describe it.");
      return List.of();
    }
    return all(held, Build.TRUE);
  }

  /** The values mean nothing unless they are chosen. */
  private List<Recipe> all(List<Value> values, Expr chosen) {
    return values.stream().map(value -> one(value, chosen)).toList();
  }

  private Recipe one(Value value, Expr chosen) {
    if (value instanceof Value.Choice || !value.presence().isCertain()) {
      return either(value.asChoice(), chosen);
    } else if (value instanceof Value.Scalar scalar) {
      return scalar(scalar.expr(), scalar.type());
    } else if (value instanceof Deferred deferred) {
      if (lowering.deferrals.safeguards.views.getOrDefault(deferred.recipe(), false)) {
        lowering.refuse(
            at,
            Problem.CONSTRUCT,
            "a "
                + deferred.className()
                + " that only the host makes, after a store that it would miss",
            "Turn it into text at once.");
      }
      primitives.addAll(deferred.primitives());
      return deferred.recipe();
    } else if (value instanceof Value.Text text) {
      return Recipe.of(Recipe.Kind.TEXT, "", text.value(), List.of());
    } else if (value instanceof Value.ClassObject type) {
      return Recipe.of(Recipe.Kind.CLASS, type.name(), "", List.of());
    } else if (value instanceof Value.Array array) {
      Expr present = lowering.references.isPresent(array);
      return present.equals(Build.TRUE)
          ? array(array, chosen)
          : orNull(present, () -> array(array, and(chosen, present)));
    } else if (value instanceof Value.Cell cell && cell.type() instanceof ArrayType type) {
      return Recipe.of(
          Recipe.Kind.ARRAY, type.element().javaName(), "", all(contents(lowering, cell), chosen));
    } else if (value instanceof HostObject object) {
      return ofHost(object, chosen);
    } else if (value instanceof Value.Compound object) {
      return object(object.className(), all(contents(lowering, object), chosen));
    }
    if (!value.equals(Value.Token.RECEIVER)) {
      return NULL;
    }
    HostObject self = lowering.host.asObject(value, at).orElseThrow();
    return lowering.host.changes.of(self, path, at).isEmpty()
        ? Recipe.of(Recipe.Kind.RECEIVER, "", "", List.of())
        : ofHost(self, chosen);
  }

  private Recipe scalar(Expr value, Type type) {
    String name = type.javaName();
    if (type instanceof RecordType record) {
      return Recipe.of(
          Recipe.Kind.RECORD,
          name,
          "",
          IntStream.range(0, record.components().size())
              .mapToObj(i -> scalar(Build.component(value, i), record.components().get(i).type()))
              .toList());
    } else if (type instanceof EnumType constants) {
      lowering.scope.enums.add(constants);
      return Recipe.of(Recipe.Kind.ENUM, name, "", List.of(scalar(value, Primitive.INT)));
    } else if (value instanceof Expr.Literal literal) {
      return Recipe.of(
          Recipe.Kind.CONSTANT, name, String.valueOf(literal.value().raw()), List.of());
    }
    primitives.add(value);
    return Recipe.of(Recipe.Kind.WORDS, name, "", List.of());
  }

  private Recipe object(String type, List<Recipe> values) {
    if (type.equals(DATE)) {
      return new Recipe(Recipe.Kind.STATIC_CALL, type, "of", List.of("int", "int", "int"), values);
    }
    if (type.equals(LIST)) {
      return new Recipe(
          Recipe.Kind.STATIC_CALL, "java.util.List", "of", List.of(HostAccess.OBJECTS), values);
    }
    List<FieldRef> fields = lowering.hierarchy.fields(type);
    return lowering.hierarchy.isSubtype(type, "java.lang.Record")
        ? Recipe.of(Recipe.Kind.RECORD, type, "", values)
        : new Recipe(Recipe.Kind.OBJECT, type, "", names(fields), values);
  }

  /** What the kernel has assigned to its fields has not yet come back to the host. */
  private Recipe ofHost(HostObject object, Expr chosen) {
    Expr number = Build.select(chosen, lowering.host.number(object), Build.ZERO);
    HostObject numbered = HostObject.numbered(object.className(), number);
    HostChanges.Path outer = path;
    List<HostChanges.Changed> changed = lowering.host.changes.of(object, outer, at);
    List<FieldRef> fields = changed.stream().map(HostChanges.Changed::field).toList();
    List<Recipe> operands = new ArrayList<>();
    for (HostChanges.Changed inner : changed) {
      path = inner.path();
      operands.add(one(lowering.hold(lowering.host.read(numbered, inner.field(), at)), chosen));
    }
    path = outer;
    operands.add(
        Recipe.of(
            Recipe.Kind.NUMBERED, object.className(), "", List.of(scalar(number, Primitive.INT))));
    return fields.isEmpty()
        ? operands.get(0)
        : new Recipe(Recipe.Kind.CHANGED, "", "", names(fields), operands);
  }

  private static List<String> names(List<FieldRef> fields) {
    return fields.stream().flatMap(field -> Stream.of(field.owner(), field.name())).toList();
  }

  private Recipe either(Value.Choice choice, Expr chosen) {
    if (choice.options().isEmpty()) {
      return NULL;
    } else if (!choice.presence().isCertain()) {
      Expr present = choice.presence().test();
      return orNull(
          present,
          () -> one(choice.among(choice.options(), Presence.CERTAIN), and(chosen, present)));
    }
    Expr position = Build.ZERO;
    for (int i = 1; i < choice.options().size(); i++) {
      position =
          Build.select(choice.isAny(List.of(choice.options().get(i))), Build.integer(i), position);
    }
    primitives.add(position);
    List<Recipe> options = new ArrayList<>();
    for (Value.Option option : choice.options()) {
      grows |= option.value() instanceof Deferred inner && inner.recipe().has(Recipe.Kind.EITHER);
      options.add(one(option.value(), and(chosen, choice.isAny(List.of(option)))));
    }
    return Recipe.of(Recipe.Kind.EITHER, "", "", options);
  }

  private Recipe orNull(Expr present, Supplier<Recipe> value) {
    primitives.add(present);
    return Recipe.of(Recipe.Kind.EITHER, "", "", List.of(NULL, value.get()));
  }

  private static Expr and(Expr a, Expr b) {
    return Build.binary(Operator.AND_THEN, a, b);
  }

  private Recipe array(Value.Array array, Expr chosen) {
    String element = array.type().element().javaName();
    if (chosen.equals(Build.TRUE)
        && array.length() instanceof Expr.Literal length
        && length.value().bits() <= MOST_LISTED) {
      return Recipe.of(
          Recipe.Kind.ARRAY,
          element,
          "",
          IntStream.range(0, (int) length.value().bits())
              .mapToObj(i -> one(lowering.arrays.at(array, Build.integer(i), at), chosen))
              .toList());
    }
    var index = new Variable("at", Primitive.INT, true);
    var inner = new RecipeWriter(lowering, at);
    Emitter.Captured<Recipe> each =
        lowering.inBranch(
            () ->
                lowering.out.capture(
                    () -> inner.one(lowering.arrays.at(array, index.get(), at), Build.TRUE)));
    Recipe recipe = Recipe.of(Recipe.Kind.ELEMENTS, element, "", List.of(each.value()));
    primitives.add(
        lowering.notes.array(
            recipe,
            Build.select(chosen, array.length(), Build.ZERO),
            index,
            each.statements(),
            words(inner.primitives),
            at));
    return Notes.NOTED;
  }
}
