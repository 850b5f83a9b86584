package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The part of a variable that holds an array. It becomes up to three ints: which place, where
 * there, and how long.
 */
final class ArraySlot implements Holder {
  private final Lowering lowering;
  private final Storage storage;
  private final ArrayType type;
  private final Set<Place> places;
  private final Variable which;
  private final Variable start;
  private final Variable length;
  private boolean isRead;

  ArraySlot(Lowering lowering, Storage storage, ArrayType type) {
    this.lowering = lowering;
    this.storage = storage;
    this.type = type;
    places =
        lowering.scope.attempts.places.computeIfAbsent(
            storage.key(), k -> new TreeSet<>(Place.ORDER));
    which = lowering.declarations.choosing(storage.variable(lowering, "_which", Primitive.INT));
    start = storage.variable(lowering, "_start", Primitive.INT);
    length = storage.variable(lowering, "_length", Primitive.INT);
  }

  Value read() {
    isRead = true;
    List<Place> all = List.copyOf(places);
    lowering.sizes.note(length.get(), all);
    var array =
        new Value.Array(
            type,
            all,
            all.size() == 1 ? Build.integer(all.get(0).id()) : which.get(),
            all.stream().allMatch(place -> place.depth() == 0) ? Build.ZERO : start.get(),
            length.get());
    // A length that follows from the place stays visible to the range analysis.
    return all.stream().allMatch(place -> place.length().isPresent())
        ? new Value.Array(
            type,
            all,
            array.which(),
            array.start(),
            array.choose(place -> place.length().orElseThrow()))
        : array;
  }

  void write(Value.Array array) {
    array.places().forEach(this::add);
    // The length goes first, because it may be chosen by the old place.
    lowering.out.emit(new Stmt.Assign(length, array.length()));
    lowering.out.emit(new Stmt.Assign(start, array.start()));
    lowering.out.emit(new Stmt.Assign(which, array.which()));
    lowering.cells.written(this);
  }

  private void add(Place place) {
    boolean gained = places.add(place);
    lowering.scope.learnt |= gained && isRead;
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public List<Object> targets() {
    return places.stream().<Object>map(Place::memory).distinct().toList();
  }

  @Override
  public Expr refersTo(Object memory) {
    return in(memory).stream()
        .map(this::isAt)
        .reduce((a, b) -> Build.binary(Operator.OR_ELSE, a, b))
        .orElse(Build.FALSE);
  }

  @Override
  public void redirect(Object original, Object copy) {
    for (Place place : in(original)) {
      Place moved = place.in((Memory) copy);
      add(moved);
      lowering.out.emit(Build.when(isAt(place), new Stmt.Assign(which, Build.integer(moved.id()))));
    }
  }

  private List<Place> in(Object memory) {
    return places.stream().filter(place -> place.memory().equals(memory)).toList();
  }

  private Expr isAt(Place place) {
    return Build.binary(Operator.EQUAL, which.get(), Build.integer(place.id()));
  }
}
