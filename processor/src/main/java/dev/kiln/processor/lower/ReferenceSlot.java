package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A variable for anything but a primitive. It has variables for the parts of each shape of value
 * that it is given, and if need be one that says which it holds, and one for null. A later
 * assignment can add a shape that an earlier use must know, so the kernel is lowered again until no
 * slot gains one.
 */
final class ReferenceSlot implements Slot, Holder {
  /** Only a structure that grows as the kernel runs has one class inside itself more often. */
  private static final int MOST_NESTING = 4;

  private final Lowering lowering;
  private final Storage storage;
  private final Type type;
  private final Contents contents;
  private final List<Object> around;
  private final Map<Object, List<Slot>> parts = new HashMap<>();
  private final Map<Object, ArraySlot> arrays = new HashMap<>();
  private final Map<Object, Variable> variables = new HashMap<>();
  private boolean used;

  /** The shapes that this attempt has written so far. */
  private final Set<Object> written = new HashSet<>();

  /** What the attempts so far have put in a slot. */
  static final class Contents {
    /** A value of each shape, whose expressions mean nothing any more. */
    private final Map<Object, Value> samples = new LinkedHashMap<>();

    private boolean nullable;
    private boolean nullFromHost = true;
  }

  ReferenceSlot(Lowering lowering, Storage storage, Type type) {
    this(lowering, storage, type, List.of());
  }

  private ReferenceSlot(Lowering lowering, Storage storage, Type type, List<Object> around) {
    this.lowering = lowering;
    this.storage = storage;
    this.type = type;
    this.around = around;
    lowering.count();
    contents = lowering.scope.attempts.contents.computeIfAbsent(storage.key(), k -> new Contents());
  }

  @Override
  public Value read() {
    used = true;
    if (contents.samples.isEmpty()) {
      return contents.nullable ? Value.nothing() : lowering.unreachable();
    }
    // Only a loop can bring a later assignment here.
    boolean earlierOnly = !written.isEmpty() && storage.loops().containsAll(lowering.loops);
    List<Value.Option> options = new ArrayList<>();
    for (Value sample : List.copyOf(contents.samples.values())) {
      if (!earlierOnly || written.contains(shape(sample))) {
        options.add(new Value.Option(id(shape(sample)), read(sample)));
      }
    }
    Presence presence =
        contents.nullable
            ? new Presence(present().get(), contents.nullFromHost, null)
            : Presence.CERTAIN;
    return options.size() == 1
        ? Value.nullable(options.get(0).value(), presence)
        : new Value.Choice(which().get(), options, presence);
  }

  private Value read(Value sample) {
    lowering.count();
    if (sample instanceof Value.Scalar scalar) {
      return new Value.Scalar(variable(scalar.type()).get(), scalar.type());
    } else if (sample instanceof Value.Array array) {
      return array(array.type()).read();
    } else if (sample instanceof Value.Compound compound) {
      return compound.with(parts(compound).stream().map(Slot::read).toList());
    }
    return sample;
  }

  @Override
  public void write(Value given, Position at) {
    Value value = Boxes.convert(type, given);
    if (lowering.dead || isBroken(value)) {
      return;
    }
    boolean simple =
        value instanceof Value.Array
            || (value instanceof Value.Scalar && value.presence().isCertain());
    // Its parts may be read from the variables that are about to change.
    Value.Choice choice = (simple ? value : lowering.hold(value)).asChoice();
    if (!choice.options().stream().allMatch(option -> admits(option.value(), at))) {
      return;
    }
    learn(choice);
    choice.options().forEach(option -> writeParts(option.value(), at));
    if (contents.samples.size() > 1 && !choice.options().isEmpty()) {
      Expr id =
          choice.options().size() == 1
              ? Build.integer(id(shape(choice.options().get(0).value())))
              : choice.which();
      lowering.out.emit(new Stmt.Assign(which(), id));
    }
    if (contents.nullable) {
      lowering.out.emit(new Stmt.Assign(present(), choice.presence().test()));
    }
    lowering.cells.written(this);
  }

  /** The next attempt would take a read of the missing part for dead code, and miss the error. */
  private static boolean isBroken(Value value) {
    return value instanceof Value.Choice choice
        ? choice.options().stream().anyMatch(option -> isBroken(option.value()))
        : value instanceof Value.Compound object
            ? object.parts().stream().anyMatch(ReferenceSlot::isBroken)
            : value.equals(Value.Token.BROKEN);
  }

  private boolean admits(Value value, Position at) {
    Object shape = shape(value);
    if (value instanceof Value.Handle) {
      lowering.refuse(at, Problem.IMAGE_VALUE, "assign one, or choose between them");
    } else if (value instanceof Value.Peers
        && contents.samples.keySet().stream().anyMatch(other -> !other.equals(shape))) {
      lowering.refuse(
          at,
          Problem.CONSTRUCT,
          "a choice between a group and a subgroup",
          "Give each its own variable.");
    } else if (Collections.frequency(around, shape) >= MOST_NESTING) {
      lowering.refuse(at, Problem.HEAP, "This chain of objects can grow as the kernel runs");
    } else {
      return true;
    }
    return false;
  }

  private void learn(Value.Choice value) {
    boolean gained = false;
    for (Value.Option option : value.options()) {
      lowering.count();
      written.add(shape(option.value()));
      gained |= contents.samples.putIfAbsent(shape(option.value()), option.value()) == null;
      if (option.value() instanceof Value.Cell cell) {
        lowering.objects.escapes(cell);
      }
    }
    if (!value.presence().isCertain()) {
      gained |= !contents.nullable || (contents.nullFromHost && !value.presence().fromHost());
      contents.nullable = true;
      contents.nullFromHost &= value.presence().fromHost();
    }
    lowering.scope.learnt |= gained && used;
    used = true;
  }

  private void writeParts(Value value, Position at) {
    if (value instanceof Value.Scalar scalar) {
      lowering.out.emit(new Stmt.Assign(variable(scalar.type()), scalar.expr()));
    } else if (value instanceof Value.Array array) {
      array(array.type()).write(array);
    } else if (value instanceof Value.Compound compound) {
      List<Slot> slots = parts(compound);
      for (int i = 0; i < slots.size(); i++) {
        slots.get(i).write(compound.parts().get(i), at);
      }
    }
  }

  /** Equal for values that the same variables can hold. */
  static Object shape(Value value) {
    if (value instanceof Value.Scalar scalar) {
      return scalar.type();
    } else if (value instanceof Value.Array array) {
      return array.type();
    }
    return value instanceof Value.Compound compound ? compound.shape() : value;
  }

  private int id(Object shape) {
    return lowering.scope.attempts.shapeId(shape);
  }

  private boolean isChoice() {
    return contents.nullable || contents.samples.size() > 1;
  }

  private Variable variable(Type held) {
    return variables.computeIfAbsent(
        held, unused -> storage.part(lowering, held, "", isChoice()).variable(lowering, "", held));
  }

  private Variable which() {
    return variables.computeIfAbsent(
        "which",
        unused ->
            lowering.declarations.choosing(
                storage
                    .part(lowering, unused, "_kind", true)
                    .variable(lowering, "", Primitive.INT)));
  }

  private Variable present() {
    return variables.computeIfAbsent(
        "present",
        unused ->
            lowering.declarations.choosing(
                storage.variable(lowering, "_present", Primitive.BOOLEAN)));
  }

  private ArraySlot array(ArrayType held) {
    return arrays.computeIfAbsent(
        held,
        unused -> new ArraySlot(lowering, storage.part(lowering, held, "", isChoice()), held));
  }

  private List<Slot> parts(Value.Compound object) {
    return parts.computeIfAbsent(
        object.shape(),
        shape -> {
          List<Object> inside = Stream.concat(around.stream(), Stream.of(shape)).toList();
          return IntStream.range(0, object.parts().size())
              .<Slot>mapToObj(
                  i ->
                      new ReferenceSlot(
                          lowering,
                          storage.part(
                              lowering,
                              List.of(id(shape), i),
                              "_" + object.partName(i),
                              isChoice()),
                          ClassType.OBJECT,
                          inside))
              .toList();
        });
  }

  /** This and the slots of its parts. */
  Stream<Holder> holders() {
    return Stream.concat(
        Stream.<Holder>of(this),
        contents.samples.values().stream()
            .flatMap(
                sample ->
                    sample instanceof Value.Array array
                        ? Stream.of(array(array.type()))
                        : sample instanceof Value.Compound compound
                            ? parts(compound).stream()
                                .flatMap(part -> ((ReferenceSlot) part).holders())
                            : Stream.empty()));
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public List<Object> targets() {
    return contents.samples.keySet().stream().filter(Value.Cell.class::isInstance).toList();
  }

  @Override
  public Expr refersTo(Object cell) {
    if (!contents.samples.containsKey(cell)) {
      return Build.FALSE;
    }
    return contents.samples.size() == 1
        ? Build.TRUE
        : Build.binary(Operator.EQUAL, which().get(), Build.integer(id(cell)));
  }

  @Override
  public void redirect(Object original, Object copy) {
    learn(((Value.Cell) copy).asChoice());
    lowering.out.emit(new Stmt.Assign(which(), Build.integer(id(copy))));
  }
}
